//! Folds the frames of a slider into one picture that holds each distinct shape once.

use std::collections::HashMap;
use std::fmt::Write;

/// Elements, and how far from the back they are drawn.
pub type Piece = (usize, String);

/// What is not in every frame goes in a group that lists its frames, hidden unless `shown` is one.
pub fn fold(frames: &[Vec<Piece>], shown: usize) -> String {
    let mut distinct: Vec<(&Piece, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for (frame, pieces) in frames.iter().enumerate() {
        for piece in pieces.iter().filter(|(_, markup)| !markup.is_empty()) {
            let place = *places.entry(piece).or_insert_with(|| {
                distinct.push((piece, Vec::new()));
                distinct.len() - 1
            });
            if distinct[place].1.last() != Some(&frame) {
                distinct[place].1.push(frame);
            }
        }
    }
    distinct.sort_by_key(|((depth, _), _)| *depth);
    let mut markup = String::new();
    for run in distinct.chunk_by(|a, b| a.1 == b.1) {
        let members = &run[0].1;
        let elements = String::from_iter(run.iter().map(|((_, markup), _)| markup.as_str()));
        if members.len() == frames.len() {
            markup += &elements;
        } else {
            let list = Vec::from_iter(members.iter().map(usize::to_string)).join(" ");
            let hidden = if members.contains(&shown) {
                ""
            } else {
                " hidden"
            };
            let _ = write!(
                markup,
                r#"<g data-cj-frames="{list}"{hidden}>{elements}</g>"#
            );
        }
    }
    markup
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_shapes_are_written_once_and_keep_their_depth() {
        let frame = |curve: &str| vec![(0, curve.to_owned()), (1, "data".to_owned())];
        assert_eq!(
            fold(&[frame("a"), frame("b"), frame("a")], 1),
            r#"<g data-cj-frames="0 2" hidden>a</g><g data-cj-frames="1">b</g>data"#
        );
    }
}
