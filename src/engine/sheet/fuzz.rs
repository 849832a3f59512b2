//! The entry points for the fuzzer. A text may be followed by a NUL and the picture that all its frames are cut from.

use super::{Choice, cut, from_animated, from_text};
use std::io::Cursor;
use std::path::Path;

/// In a folder that does not exist, so that no other file is found.
const FILE: &str = "no-such-folder/sheet";

/// `start` comes before the text, and picks its reader.
fn text(start: &str, bytes: &[u8], choice: Choice) {
    let (text, picture) = bytes.split_at(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    let open = |_: &Path| cut::decode(Cursor::new(picture.get(1..).unwrap_or_default()));
    let _ = from_text(FILE.as_ref(), start.to_owned() + &String::from_utf8_lossy(text), choice, open);
}

pub fn sheet(bytes: &[u8]) {
    match image::guess_format(bytes) {
        Ok(format) => drop(from_animated(FILE.as_ref(), Cursor::new(bytes), format, Choice::default())),
        Err(_) => text("", bytes, Choice::default()),
    }
}

pub fn atlas(bytes: &[u8]) {
    text("", bytes, Choice { tag: None, ticks: Some(&[2.0, 3.0]) });
}

pub fn godot(bytes: &[u8]) {
    text(";\n", bytes, Choice::default());
}

pub fn tiled(bytes: &[u8]) {
    text("<!---->", bytes, Choice::default());
}
