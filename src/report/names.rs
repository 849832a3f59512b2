//! What a report calls its files and its maker, and the scripts that it carries.

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A file's stem: numbered from 1, unless it is the only one.
pub fn numbered(stem: &str, index: usize, count: usize) -> String {
    if count == 1 { stem.to_owned() } else { format!("{stem}-{}", index + 1) }
}

/// One of the page's scripts, with what it imports set before it, since a report is one file.
pub fn script(own: &str) -> String {
    let lines =
        include_str!("templates/transport.js").lines().chain(own.lines().filter(|line| !line.starts_with("import ")));
    Vec::from_iter(lines).join("\n")
}

/// `words` are the inputs and the options.
pub fn command(words: &[String]) -> String {
    format!("tickfit analyze {}", words.join(" "))
}

pub fn compare_command(words: impl Iterator<Item = String>) -> String {
    format!("tickfit compare {}", Vec::from_iter(words).join(" "))
}
