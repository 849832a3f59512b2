//! What each reader of a text format gives: animations, whose frames are still to be cut from their pictures.

use super::limits::{self, Budget};
use crate::base::{Error, Result, text};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A game may play an animation in a few ways, and each of them is searched for.
pub const MOST_WAYS: usize = 4;
const LONGEST_NAME: usize = 200;
const LONGEST_PATH: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Picture {
    pub path: Rc<Path>,
    /// A colour that stands for nothing drawn.
    pub clear: Option<[u8; 3]>,
}

/// A rectangle of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    /// Left, top, width and height, the last two as they were before any turn. `None` for the whole picture.
    pub area: Option<[i32; 4]>,
    /// It lies in the picture turned a quarter clockwise.
    pub is_turned: bool,
    /// Where it goes in its frame.
    pub offset: [i32; 2],
}

/// What one frame draws. The default draws nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub picture: Option<Picture>,
    /// From the bottom layer up.
    pub parts: Vec<Part>,
    /// Before it was trimmed. `None` if it was not.
    pub size: Option<[i32; 2]>,
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub cell: Rc<Cell>,
    /// `None` where the file gives no time.
    pub ms: Option<f64>,
}

pub struct Animation {
    pub name: String,
    /// Each way that a game may play one loop of it, the plainest first.
    pub ways: Vec<Vec<Frame>>,
    /// Why it cannot be timed. Its pictures are still looked for, so that it is not taken for another.
    pub fault: Option<Error>,
}

#[derive(Default)]
pub struct Animations {
    pub all: Vec<Animation>,
    pub warnings: Vec<String>,
    budget: Budget,
}

impl Animations {
    pub fn add(&mut self, name: &str, mut ways: Vec<Vec<Frame>>, fault: Option<Error>) -> Result<()> {
        if ways.len() > MOST_WAYS {
            return Err(limits::past_the_limit(&format!("{MOST_WAYS} ways to play one animation")));
        }
        ways.retain(|way| !way.is_empty());
        let Some(plainest) = ways.first() else { return Ok(()) };
        // The other ways may come to several times as many frames, as when a tag repeats.
        let others: usize = ways[1..].iter().map(Vec::len).sum();
        self.budget.spend(plainest.len().max(others.div_ceil(MOST_WAYS)), 0)?;
        self.all.push(Animation { name: text::shortened(name, LONGEST_NAME), ways, fault });
        Ok(())
    }
}

impl Cell {
    pub fn new(picture: &Picture, part: Part, size: Option<[i32; 2]>) -> Self {
        Self { picture: Some(picture.clone()), parts: vec![part], size }
    }
}

impl Picture {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), clear: None }
    }
}

/// The file that `sheet` calls `name`. A whole path is one on the artist's machine, and so is any that leads nowhere;
/// such a file is beside the sheet.
pub fn locate(sheet: &Path, name: &str) -> Result<PathBuf> {
    if name.len() > LONGEST_PATH {
        return Err(limits::past_the_limit(&format!("{LONGEST_PATH} bytes for a path")));
    }
    let name = name.replace('\\', "/");
    let folder = sheet.parent().unwrap_or(sheet);
    let relative = (!name.starts_with('/') && !name.contains(':')).then(|| folder.join(&name));
    let beside = folder.join(name.rsplit(['/', ':']).next().unwrap_or_default());
    Ok(relative.filter(|relative| relative.exists() || !beside.exists()).unwrap_or(beside))
}

/// One loop of a ping-pong, which shows its first and last items once.
pub fn there_and_back<T: Clone>(items: &[T]) -> Vec<T> {
    let inner = items.get(1..items.len().saturating_sub(1)).unwrap_or_default();
    items.iter().chain(inner.iter().rev()).cloned().collect()
}
