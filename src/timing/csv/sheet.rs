//! A CSV as spreadsheets save it: the header is the first row with our column names, whatever parts them.

use super::number::{self, Unreadable};
use crate::base::{Error, Result, text};
use csv::{ReaderBuilder, StringRecord};

const MOST_ROWS: usize = 1_000_000;
const MOST_TITLE_LINES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    Ticks,
    Frames,
    Fps,
    Time,
    After,
    Step,
    Frame,
    Pose,
    Run,
}

/// In the order of [`Column`].
const NAMES: [&str; 9] = ["ticks", "frames", "fps", "time_ms", "after_ms", "step", "frame", "pose", "run"];

/// Other names for `fps`, without spaces.
const RATE_NAMES: [&str; 6] = ["framerate", "framespersecond", "capturefps", "capturerate", "videofps", "recordingfps"];

pub struct Sheet<'a> {
    text: &'a str,
    /// Where the header starts in `text`.
    start: usize,
    separator: u8,
    width: usize,
    places: [Option<usize>; NAMES.len()],
    /// The mark that parts whole numbers from decimals here, if anything shows it.
    decimal_mark: Option<char>,
    /// The name of a column that may hold the frame rate.
    pub rate_hint: Option<String>,
}

pub struct Row<'a> {
    sheet: &'a Sheet<'a>,
    cells: StringRecord,
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    // Flexible, because `rows` has a better message for a row that is too long. Valid text cannot fail to parse.
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder.from_reader(text.as_bytes()).into_records().flatten()
}

/// `Time (ms)` and `time_ms` are one name.
fn is_named(cell: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(cell) == letters(name)
}

/// Whether a column may hold a frame rate.
fn hints_at_a_rate(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    cell.contains("fps") || cell.split(|c: char| !c.is_alphabetic()).any(|word| ["rate", "hz"].contains(&word))
}

impl<'a> Sheet<'a> {
    pub fn find(text: &'a str) -> Result<Self> {
        let mut start = 0;
        for line in text.split_inclusive('\n').take(MOST_TITLE_LINES) {
            for separator in [b',', b';', b'\t'] {
                let Some(header) = records(&line[..line.floor_char_boundary(1 << 16)], separator).next() else {
                    continue;
                };
                let named = |name| header.iter().position(|cell| is_named(cell, name));
                let place =
                    |name| named(name).or_else(|| RATE_NAMES.into_iter().find_map(named).filter(|_| name == "fps"));
                let (places, rate_hint) =
                    (NAMES.map(place), header.iter().find(|cell| hints_at_a_rate(cell)).map(str::to_owned));
                let sheet = Self { text, start, separator, width: header.len(), places, decimal_mark: None, rate_hint };
                let is_header = sheet.has(Column::Time) || sheet.has(Column::Ticks) && sheet.has(Column::Frames);
                // `time_ms;` parted at commas is one cell, and would pass for `time_ms`.
                if is_header && (header.len() > 1 || !line.contains([';', '\t'])) {
                    return sheet.checked(&header);
                }
            }
            start += line.len();
        }
        let remedy = "name the columns ticks and frames for counted holds, or time_ms for pose changes";
        Err(Error::bad_input("no row is a header that tickfit knows", remedy))
    }

    fn checked(mut self, header: &StringRecord) -> Result<Self> {
        if let Some(name) = NAMES.iter().find(|name| header.iter().filter(|cell| is_named(cell, name)).count() > 1) {
            return Err(Error::bad_input(format!("two columns are named {name}"), "rename or remove one"));
        }
        let mut marks = self.rows().flatten().flat_map(|row| {
            self.places.map(|place| place.and_then(|place| row.cells.get(place)).and_then(number::evident_decimal_mark))
        });
        let shown = marks.find_map(|mark| mark);
        drop(marks);
        self.decimal_mark = shown;
        Ok(self)
    }

    pub fn has(&self, column: Column) -> bool {
        self.places[column as usize].is_some()
    }

    /// The rows under the header, without empty ones and `#` comments.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_>>> {
        let is_data = |cells: &StringRecord| {
            let mut filled = cells.iter().map(str::trim).filter(|cell| !cell.is_empty());
            // `#12` numbers a row, and `#DIV/0!` is a spreadsheet's error. Neither may drop a row of data unseen.
            let is_a_cell =
                |rest: &str| !rest.contains(|c: char| c.is_lowercase() || c.is_whitespace()) && !rest.is_empty();
            // But no count or time is written so, and a row that starts with one was struck out.
            let starts_with_a_measure = [Column::Ticks, Column::Frames, Column::Time]
                .iter()
                .any(|&column| self.places[column as usize] == Some(0));
            let is_struck_out = |rest: &str| starts_with_a_measure && rest.starts_with(|c: char| c.is_ascii_digit());
            filled.next().is_some_and(|first| {
                first
                    .strip_prefix('#')
                    .is_none_or(|rest| is_a_cell(rest) && !is_struck_out(rest) && filled.next().is_some())
            })
        };
        let rows = records(&self.text[self.start..], self.separator).skip(1).filter(is_data);
        rows.enumerate().map(|(index, cells)| Row { sheet: self, cells }.checked(index))
    }
}

impl Row<'_> {
    fn checked(self, index: usize) -> Result<Self> {
        let Sheet { width, separator, .. } = *self.sheet;
        if index >= MOST_ROWS {
            return Err(Error::over_limit(format!("it has more than {MOST_ROWS} rows"), "split it into several files"));
        }
        // A decimal comma pushes the later cells along, and may leave only an empty one over the edge.
        let may_be_shifted = separator == b',' && width > 2 && self.cells.len() > width;
        if may_be_shifted || self.cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            let cause = format!("it has {} cells, and the header has {width}", self.cells.len());
            return Err(self.error(cause, "write decimals with a point, or part the columns with semicolons"));
        }
        // An unclosed quote in a note would swallow the rows below it without a trace.
        let swallows_rows = |cell: &str| {
            cell.lines().skip(1).any(|line| {
                line.split(char::from(separator)).filter(|part| part.trim().parse::<f64>().is_ok()).count() > 1
            })
        };
        if self.cells.iter().any(swallows_rows) {
            return Err(self.error("a quoted cell runs on over the rows below", "close the quotation mark"));
        }
        Ok(self)
    }

    /// Empty if the column or the cell is missing.
    pub fn cell(&self, column: Column) -> &str {
        self.sheet.places[column as usize].and_then(|place| self.cells.get(place)).unwrap_or("").trim()
    }

    pub fn number(&self, column: Column) -> Result<Option<f64>> {
        let cell = self.cell(column);
        if cell.is_empty() {
            return Ok(None);
        }
        // With nothing else to go by, only the mark that usually goes with the separator is taken for a decimal one.
        let usual = if self.sheet.separator == b';' { ',' } else { '.' };
        let mark = self.sheet.decimal_mark.or(cell.contains(usual).then_some(usual));
        number::read(cell, mark).map(Some).map_err(|why| match why {
            Unreadable::NotANumber => self.bad(column, "write a plain number there, or remove the row"),
            Unreadable::Ambiguous => {
                self.bad(column, "that may mean thousands or decimals, so drop the mark or add a fourth decimal")
            }
        })
    }

    pub fn whole(&self, column: Column) -> Result<Option<u32>> {
        match self.number(column)? {
            Some(value) if f64::from(value as u32) != value => {
                Err(self.bad(column, "it must be a whole number from 0 to 4294967295"))
            }
            value => Ok(value.map(|value| value as u32)),
        }
    }

    pub fn bad(&self, column: Column, remedy: &str) -> Error {
        let value = match self.cell(column) {
            "" => "blank".to_owned(),
            cell => text::quoted(cell),
        };
        self.error(format!("{} is {value}", NAMES[column as usize]), remedy)
    }

    /// Rows are numbered as a spreadsheet shows them. The reader's own count leaves out blank lines.
    pub fn error(&self, cause: impl std::fmt::Display, remedy: &str) -> Error {
        let offset = self.sheet.start + self.cells.position().map_or(0, |position| position.byte() as usize);
        let (before, rest) = self.sheet.text.as_bytes().split_at(offset.min(self.sheet.text.len()));
        let is_break = |byte: &&u8| **byte == b'\n';
        let row = 1 + before.iter().filter(is_break).count() + rest.iter().take_while(is_break).count();
        Error::bad_input(format!("row {row}: {cause}"), remedy)
    }
}
