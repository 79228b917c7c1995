//! The fonts that image files ask for.

/// Sans-serif families that Linux, macOS or Windows is likely to have, best first.
pub const LATIN: [&str; 6] = [
    "Segoe UI",
    "Helvetica Neue",
    "Noto Sans",
    "Arial",
    "Liberation Sans",
    "DejaVu Sans",
];
pub const KOREAN: [&str; 5] = [
    "Noto Sans CJK KR",
    "Noto Sans KR",
    "Apple SD Gothic Neo",
    "Malgun Gothic",
    "NanumGothic",
];

/// The `font-family` of an image file that holds `text`.
pub fn families(text: &str) -> String {
    let korean = KOREAN
        .iter()
        .filter(|_| text.contains(|letter| ('가'..='힣').contains(&letter)));
    String::from_iter(korean.chain(&LATIN).map(|family| format!("'{family}', "))) + "sans-serif"
}
