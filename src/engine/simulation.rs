//! What an engine hands back to `simulate` and `inspect`, in a form that is the same for every game.

use crate::base::{Error, Millis, text};
use serde_json::Value;

/// One variant, played.
#[derive(Default)]
pub struct Simulation {
    /// What sets it apart from the other variants, as in "Slow".
    pub name: String,
    pub listing: Listing,
    pub trace: Table,
    pub timeline: Option<Playback>,
    /// Inputs that could not be read, where the rest still gave a result.
    pub failures: Vec<Error>,
}

/// A result for people and for scripts.
#[derive(Default)]
pub struct Listing {
    pub title: String,
    pub table: Table,
    pub sentences: Vec<String>,
    /// An object.
    pub json: Value,
}

#[derive(Default)]
pub struct Table {
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl Listing {
    pub fn text(&self) -> String {
        let indented =
            self.table.lines().into_iter().chain(self.sentences.iter().cloned()).map(|line| format!("  {line}"));
        [self.title.clone()].into_iter().chain(indented).map(|line| text::plain(&line) + "\n").collect()
    }
}

/// The lines of a table whose columns of numbers are set to the right.
pub fn aligned(header: &[String], rows: &[Vec<String>]) -> Vec<String> {
    let layout = |(column, name): (usize, &String)| {
        let cells = || rows.iter().map(move |row| &row[column]);
        let width = cells().chain([name]).map(|cell| cell.chars().count()).max().unwrap_or(0);
        (width, cells().all(|cell| cell.starts_with(|first: char| first.is_ascii_digit())))
    };
    let layouts: Vec<_> = header.iter().enumerate().map(layout).collect();
    let line = |row: &[String]| {
        let cell = |(cell, &(width, right)): (&String, &(usize, bool))| {
            // A width in a format string may not pass 65,535.
            let padding = " ".repeat(width - cell.chars().count());
            if right { padding + cell } else { format!("{cell}{padding}") }
        };
        row.iter().zip(&layouts).map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    [header].into_iter().chain(rows.iter().map(Vec::as_slice)).map(line).collect()
}

impl Table {
    pub fn new(columns: &[&'static str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self { columns: columns.to_vec(), rows: rows.into_iter().collect() }
    }

    /// Lined up for a terminal, with numbers to the right. Nothing if there are no rows.
    fn lines(&self) -> Vec<String> {
        let header: Vec<String> = self.columns.iter().map(|name| name.to_string()).collect();
        if self.rows.is_empty() { Vec::new() } else { aligned(&header, &self.rows) }
    }
}

/// What is on screen from time 0 to `end`.
pub struct Playback {
    /// When each picture appears, and its number.
    pub poses: Vec<(Millis, u32)>,
    pub flickers: Vec<Millis>,
    pub end: Millis,
    /// It starts again at `end`.
    pub repeats: bool,
}

/// To at most three places, with no trailing zeros.
pub fn figure(value: f64) -> String {
    text::number(value, 3)
}

/// The first dozen of `items`, for a sentence.
pub fn some_of<T: ToString>(items: &[T]) -> String {
    const SHOWN: usize = 12;
    let shown = items.iter().take(SHOWN).map(T::to_string).collect::<Vec<_>>().join(", ");
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}
