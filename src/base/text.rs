//! Wording that all output shares, and strangers' text made harmless.

use super::time::{Bounds, Millis, Rate};
use std::path::Path;

/// One line with nothing in it that a terminal obeys, that XML forbids, or that reorders the text around it.
/// Markup is left alone, since the HTML, SVG and JUnit writers escape it.
pub fn plain(text: &str) -> String {
    let harmless = |c: char| match c {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(harmless).collect()
}

/// Plain text of at most `most` characters, with an ellipsis where it was cut.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return plain(text);
    }
    plain(&text.chars().take(most.saturating_sub(1)).chain(['…']).collect::<String>())
}

/// What somebody typed, as an error message repeats it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 60))
}

/// Text for a CSV cell, which a spreadsheet will not run as a formula. The CSV writer still does the quoting.
pub fn csv_cell(text: &str) -> String {
    let text = plain(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// One word of a command for this system's shells, quoted if it needs to be.
pub fn shell_word(text: &str) -> String {
    if cfg!(windows) { windows_word(&plain(text)) } else { posix_word(&plain(text)) }
}

fn is_bare(text: &str, marks: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
}

fn posix_word(text: &str) -> String {
    if is_bare(text, "-_.,:/+=@%") { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// Double quotes serve both cmd and PowerShell. The few marks that PowerShell obeys even there have no spelling that
/// the two share, and get PowerShell's.
fn windows_word(text: &str) -> String {
    if is_bare(text, r"-_.:/\+") && !text.starts_with('-') {
        return text.to_owned();
    }
    // Or the last backslash would hide the closing quote from the program.
    let text = format!("{text}{}", &text[text.trim_end_matches('\\').len()..]);
    if text.contains(['$', '`', '“', '”', '„']) {
        let doubled = text.chars().flat_map(|c| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 }));
        return format!("'{}'", String::from_iter(doubled));
    }
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// A path as one word of a shell command, which no option parser will take for a flag.
pub fn shell_path(path: &Path) -> String {
    let lead = if path.as_os_str().as_encoded_bytes().starts_with(b"-") { "./" } else { "" };
    match path.to_str() {
        Some(text) if plain(text) == text => shell_word(&format!("{lead}{text}")),
        _ if cfg!(windows) => shell_word(&format!("{lead}{}", path.display())),
        _ => format!("$'{lead}{}'", path.as_os_str().as_encoded_bytes().escape_ascii()),
    }
}

/// The known word that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = shortened(typed, 60).to_lowercase();
    let scored = known.into_iter().map(|word| (strsim::jaro_winkler(&typed, word), word));
    scored.filter(|&(likeness, _)| likeness > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}

/// At most `decimals` places, without trailing zeros: `24`, `23.75`.
pub fn number(value: f64, decimals: usize) -> String {
    let fixed = format!("{value:.decimals$}");
    let trimmed = if fixed.contains('.') { fixed.trim_end_matches('0').trim_end_matches('.') } else { &fixed };
    if trimmed == "-0" { "0" } else { trimmed }.to_owned()
}

/// `23.978 to 24.023`, rounded outwards so that the printed bounds are as sound as the real ones.
pub fn bounds(bounds: Bounds) -> String {
    let decimals = (2.0 - bounds.width().log10().floor()).clamp(1.0, if bounds.width() < 0.01 { 4.0 } else { 3.0 });
    let scale = 10f64.powf(decimals);
    let (low, high) = ((bounds.low * scale).floor() / scale, (bounds.high * scale).ceil() / scale);
    format!("{low:.0$} to {high:.0$}", decimals as usize)
}

/// `24 ms`, `28.571 ms`.
pub fn millis(time: Millis) -> String {
    format!("{} ms", number(time.0, 3))
}

/// A moment in a recording: `0.85 s`.
pub fn seconds(time: Millis) -> String {
    format!("{} s", number(time.seconds(), 2))
}

/// As `--fps` takes it.
pub fn rate(rate: Rate) -> String {
    let decimal = number(rate.fps(), 6);
    if decimal.parse() == Ok(rate.fps()) { decimal } else { format!("{}/{}", rate.frames, rate.seconds) }
}

/// `6,7`, as options take a list.
pub fn commas<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(",")
}

/// `1 change`, `12 changes`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `counts` is one number or several.
pub fn ticks(counts: &str) -> String {
    format!("{counts} {}", if counts == "1" { "tick" } else { "ticks" })
}

/// `a, b and c`, with `joint` as the last link.
pub fn list<T: AsRef<str>>(items: &[T], joint: &str) -> String {
    let items: Vec<&str> = items.iter().map(T::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joint} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Breaks `text` at spaces into lines that `fits` accepts. A word too long for any line gets one to itself.
pub fn wrapped(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {word}")) => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printed_bounds_never_cut_into_the_real_ones() {
        assert_eq!(bounds(Bounds::new(23.9789, 24.0221, 24.0)), "23.978 to 24.023");
        assert_eq!(bounds(Bounds::new(23.99991, 24.00001, 24.0)), "23.9999 to 24.0001");
        assert_eq!(bounds(Bounds::new(383.659, 386.371, 384.0)), "383.65 to 386.38");
    }

    #[test]
    fn escapes_and_formulas_are_defused() {
        assert_eq!(plain("a\x1b[2J\nb\u{202e}몬"), "a\u{fffd}[2J b\u{fffd}몬");
        assert_eq!(csv_cell("=1+1"), "'=1+1");
        assert_eq!(posix_word("it's $HOME"), r"'it'\''s $HOME'");
    }

    #[test]
    fn words_are_quoted_as_cmd_and_powershell_read_them() {
        for (word, quoted) in [
            (r"C:\포링\idle-4.mp4", r"C:\포링\idle-4.mp4"),
            ("it's a&b (1).mp4", r#""it's a&b (1).mp4""#),
            ("@a,b", r#""@a,b""#),
            (r"my clips\", r#""my clips\\""#),
            ("it's $5", "'it''s $5'"),
            ("", r#""""#),
        ] {
            assert_eq!(windows_word(word), quoted);
        }
    }
}
