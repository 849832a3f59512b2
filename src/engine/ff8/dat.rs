//! The container of a battle model: monster, character or weapon.

use super::program::Program;
use super::stream::{self, BoneFrame};
use super::usage::Usage;
use crate::base::input::MEBIBYTE;
use crate::base::{Error, Result};
use crate::engine::bytes::{ByteReader, damage, over_limit, parse_file};
use std::ops::Range;
use std::path::Path;

pub const LARGEST_FILE: u64 = 16 * MEBIBYTE;
/// The game names an animation by one byte.
const MOST_ANIMATIONS: usize = 256;

#[derive(Debug)]
pub struct Dat {
    pub sections: usize,
    pub bones: u8,
    pub animations: Vec<AnimationData>,
    /// Empty if the file has no sequences. A fault in them leaves the animations usable.
    pub program: Result<Program>,
    pub usage: Usage,
}

#[derive(Debug)]
pub struct AnimationData {
    pub frames: Vec<BoneFrame>,
    /// What the frames take, without the count byte.
    pub bits: u64,
    /// From its count byte to the next animation.
    pub bytes: usize,
}

/// There is no magic number, but the first section always starts just after the table of them.
pub fn recognises(head: &[u8]) -> bool {
    let mut reader = ByteReader::new(head);
    matches!((reader.read::<u32>(""), reader.read::<u32>("")), (Ok(sections @ 1..=16), Ok(first)) if first == 8 + 4 * sections)
}

impl Dat {
    pub fn open(file: &Path) -> Result<Self> {
        parse_file(file, LARGEST_FILE, Self::parse)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let sections = sections(bytes)?;
        let section = |index: usize| -> Result<ByteReader> {
            let mut reader = ByteReader::new(bytes);
            reader.take(sections[index].start, "a section")?;
            reader.part(sections[index].len(), "a section")
        };
        // A monster's, a weapon's, and those of Zell and Kiros. A character's body has none.
        let place = [(11, 4), (8, 3), (5, 1)].into_iter().find(|&(count, _)| count == sections.len());
        let program = match place {
            Some((_, index)) if !sections[index].is_empty() => Program::parse(section(index)?),
            _ => Ok(Program::default()),
        };
        let usage = program.as_ref().map(Usage::new).unwrap_or_default();
        let bare = Self { sections: sections.len(), bones: 0, animations: Vec::new(), program, usage };
        // Zell's and Kiros's weapons have 5 sections and one monster has 2, with no skeleton among them.
        if matches!(sections.len(), 1 | 2 | 5) || sections[2].is_empty() {
            return Ok(bare);
        }
        let mut skeleton = section(0)?;
        let [bones, ..] = skeleton.read::<[u8; 16]>("the skeleton's header")?;
        skeleton.take(48 * usize::from(bones), "the skeleton")?;
        Ok(Self { bones, animations: animations(section(2)?, bones)?, ..bare })
    }

    pub fn animation(&self, index: u8) -> Result<&[BoneFrame]> {
        const REMEDY: &str = "choose another; `tickfit inspect` lists the animations";
        match self.animations.get(usize::from(index)) {
            Some(animation) if !animation.frames.is_empty() => Ok(&animation.frames),
            Some(_) => Err(Error::bad_option(format!("animation {index} has no frames"), REMEDY)),
            None => Err(Error::bad_option(
                format!("there is no animation {index} among its {}", self.animations.len()),
                REMEDY,
            )),
        }
    }
}

fn sections(bytes: &[u8]) -> Result<Vec<Range<usize>>> {
    if !recognises(bytes) {
        return Err(damage(0, "it does not start with a table of sections, as an FF8 battle model does"));
    }
    let mut reader = ByteReader::new(bytes);
    let count = reader.read::<u32>("the section count")? as usize;
    let starts = offsets(&mut reader, count + 1, 0..bytes.len(), "a section")?;
    if starts[count] != bytes.len() {
        let cause = format!("the size is given as {} bytes, but the file has {}", starts[count], bytes.len());
        return Err(damage(4 + 4 * count, cause));
    }
    Ok(starts.windows(2).map(|pair| pair[0]..pair[1]).collect())
}

/// A table of offsets from the start of `within`, which must rise and lie between the table and its end.
fn offsets(reader: &mut ByteReader, count: usize, within: Range<usize>, what: &str) -> Result<Vec<usize>> {
    let mut earliest = reader.offset() + 4 * count;
    let next = |_| {
        let (at, offset) = (reader.offset(), within.start + reader.read::<u32>("a table of offsets")? as usize);
        if !(earliest..=within.end).contains(&offset) {
            return Err(damage(at, format!("{what} is placed at byte {offset}, outside {earliest} to {}", within.end)));
        }
        earliest = offset;
        Ok(offset)
    };
    (0..count).map(next).collect()
}

fn animations(mut section: ByteReader, bones: u8) -> Result<Vec<AnimationData>> {
    let whole = section.offset()..section.offset() + section.rest().len();
    let count = section.count(4, "the animation count")?;
    if count > MOST_ANIMATIONS {
        return Err(over_limit(
            whole.start,
            format!("there are {count} animations, above the limit of {MOST_ANIMATIONS}"),
        ));
    }
    let mut starts = offsets(&mut section, count, whole.clone(), "an animation")?;
    starts.push(whole.end);
    section.take(starts[0] - section.offset(), "the animations")?;
    let animation = |(index, pair): (usize, &[usize])| {
        let bytes = pair[1] - pair[0];
        let mut reader = section.part(bytes, "an animation")?;
        let count: u8 = reader.read("an animation")?;
        let (frames, bits) = stream::decode(reader.rest(), count, bones)
            .map_err(|frame| damage(pair[1], format!("animation {index} is cut short in frame {frame} of {count}")))?;
        Ok(AnimationData { frames, bits, bytes })
    };
    starts.windows(2).enumerate().map(animation).collect()
}
