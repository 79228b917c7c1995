//! What a page and its link to the lab give away.
