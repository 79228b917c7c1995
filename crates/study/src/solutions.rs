//! What becomes of the solutions in a study's prose.

use std::str::FromStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Solutions {
    /// They are on the page, and a reader opens each one.
    Fold,
    /// No file holds them.
    Omit,
}

impl FromStr for Solutions {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().as_str() {
            "fold" => Ok(Self::Fold),
            "omit" => Ok(Self::Omit),
            _ => Err("expected fold or omit"),
        }
    }
}
