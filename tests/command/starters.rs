//! The studies that `report new` writes.
