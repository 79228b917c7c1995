//! Dates, and noise that follows time.
