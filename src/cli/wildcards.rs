//! `*` and `?` in arguments, which Windows' shells leave to the program.
//!
//! The `wild` crate will not do: it takes brackets for a pattern, and so would read take1.mp4 for take[1].mp4.

use glob::{MatchOptions, Pattern};
use std::ffi::OsString;

/// The paths that `word` matches, or else `word` itself. No name on Windows holds either mark, so none is mistaken for a
/// pattern. Brackets are common in names, and stand for themselves.
pub fn expanded(word: OsString) -> Vec<OsString> {
    const MARKS: [char; 2] = ['*', '?'];
    let is_pattern = |text: &&str| !text.starts_with('-') && text.trim_start_matches(r"\\?\").contains(MARKS);
    let Some(text) = word.to_str().filter(is_pattern) else { return vec![word] };
    let literal = |c: char| if MARKS.contains(&c) { c.to_string() } else { Pattern::escape(&c.to_string()) };
    let options = MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = glob::glob_with(&String::from_iter(text.chars().map(literal)), options).into_iter().flatten().flatten();
    // Or a file's name could be taken for a flag.
    let as_path = |path: std::path::PathBuf| match path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        true => std::path::Path::new(".").join(path).into_os_string(),
        false => path.into_os_string(),
    };
    let paths = Vec::from_iter(found.map(as_path));
    if paths.is_empty() { vec![word] } else { paths }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_and_question_marks_match_and_brackets_do_not() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["take1.mp4", "take2.MP4", "take[1].mp4", "포링.mkv", "._take1.mp4"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        for (typed, meant) in [
            ("*.mp4", &["take1.mp4", "take2.MP4", "take[1].mp4"][..]),
            ("??.mkv", &["포링.mkv"]),
            ("take[1].mp4", &["take[1].mp4"]),
            ("take[1].*", &["take[1].mp4"]),
            ("*.avi", &["*.avi"]),
        ] {
            let meant = Vec::from_iter(meant.iter().map(|name| folder.path().join(name).into_os_string()));
            assert_eq!(expanded(folder.path().join(typed).into()), meant);
        }
    }
}
