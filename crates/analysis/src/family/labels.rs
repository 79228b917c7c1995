//! The labels of a categorical response.

pub const MOST_CATEGORIES: usize = 1000;

/// The `declared` labels, or else those `seen`. These are sorted, so that the order of the rows does
/// not matter, and with 10 after 9.
pub fn in_order<'a>(declared: &[String], seen: impl Iterator<Item = &'a String>) -> Vec<String> {
    if !declared.is_empty() {
        return declared.to_vec();
    }
    let mut names = Vec::from_iter(seen.cloned());
    let number = |name: &String| name.parse().unwrap_or(f64::INFINITY);
    names.sort_by(|a, b| number(a).total_cmp(&number(b)).then_with(|| a.cmp(b)));
    names
}
