//! Commands that can be pasted into a shell.

/// The words as one line that a POSIX shell splits back into them.
pub fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoted = words.into_iter().map(|word| {
        // shlex also quotes `=`, `,` and Hangul, which would make most commands hard to read.
        let is_plain = !word.is_empty()
            && word
                .chars()
                .all(|sign| sign.is_alphanumeric() || "-_./=,:+%".contains(sign));
        if is_plain {
            word.into()
        } else {
            shlex::try_quote(word).unwrap_or_default()
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}
