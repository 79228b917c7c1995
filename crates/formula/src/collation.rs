//! The order of labels.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The order of a factor's labels. Digits and signs come before letters, in the order of their code points.
/// Letters are as a dictionary has them, whatever their case or accents. Only then do accents count, and last
/// of all lower case comes before upper.
pub fn dictionary_order(first: &str, second: &str) -> Ordering {
    let letters = |label| lower_case(label).filter(|&letter| !is_combining_mark(letter));
    let ranked = |label| letters(label).map(|letter: char| (letter.is_alphabetic(), letter));
    Iterator::cmp(ranked(first), ranked(second))
        .then_with(|| Iterator::cmp(lower_case(first), lower_case(second)))
        .then_with(|| second.cmp(first))
}

fn lower_case(label: &str) -> impl Iterator<Item = char> {
    label.nfd().flat_map(char::to_lowercase)
}
