//! The animated tiles of Tiled's tilesets, in a .tsx or inside a map.

use super::animation::{self, Animations, Cell, Frame, Part, Picture};
use super::limits;
use crate::base::{Error, Result, text};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::str::FromStr;

#[derive(Default)]
struct Tileset {
    tile_size: [u16; 2],
    margin: u16,
    spacing: u16,
    columns: u32,
    /// The one picture, unless each tile has its own.
    picture: Option<Picture>,
    tiles: BTreeMap<u32, Tile>,
    /// The id of the tile that is being read.
    open: Option<u32>,
}

#[derive(Default)]
struct Tile {
    class: Option<String>,
    picture: Option<Picture>,
    area: Option<[i32; 4]>,
    /// Each a tile's id and its milliseconds.
    frames: Vec<(u32, u32)>,
}

pub fn read(file: &Path, text: &str, out: &mut Animations) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut tileset, mut elements) = (None::<Tileset>, 0);
    loop {
        match (reader.read_event().map_err(|error| damaged(&text::shortened(&error.to_string(), 200)))?, &mut tileset) {
            (Event::Start(_), _) if elements == limits::MOST_VALUES => return Err(limits::too_many_values()),
            (Event::Start(element), open) => {
                elements += 1;
                match open {
                    Some(tileset) => tileset.read(file, &element)?,
                    None if element.name().as_ref() == b"tileset" => *open = Some(Tileset::new(&element)?),
                    None => {}
                }
            }
            (Event::End(element), Some(open)) if element.name().as_ref() == b"tile" => open.open = None,
            (Event::End(element), Some(open)) if element.name().as_ref() == b"tileset" => {
                open.add_to(out)?;
                tileset = None;
            }
            (Event::Eof, Some(_)) => return Err(damaged("it is cut short")),
            (Event::Eof, None) if out.all.is_empty() => {
                return Err(Error::bad_input("it holds no animated tile", "give the .tsx of a tileset that has one"));
            }
            (Event::Eof, None) => return Ok(()),
            _ => {}
        }
    }
}

impl Tileset {
    fn new(element: &BytesStart) -> Result<Self> {
        let size = |name| Ok(attribute(element, name)?.unwrap_or(0));
        Ok(Self {
            tile_size: [size("tilewidth")?, size("tileheight")?],
            margin: size("margin")?,
            spacing: size("spacing")?,
            columns: attribute(element, "columns")?.unwrap_or(0),
            ..Self::default()
        })
    }

    fn read(&mut self, file: &Path, element: &BytesStart) -> Result<()> {
        match (element.name().as_ref(), self.open.and_then(|id| self.tiles.get_mut(&id))) {
            (b"tile", _) => {
                let id = required(element, "id")?;
                let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| attribute(element, name));
                let corner = [x?.unwrap_or(0), y?.unwrap_or(0)];
                let area = width?.zip(height?).map(|(width, height)| [corner[0], corner[1], width, height]);
                // It is called a class in version 1.9 alone.
                let class = attribute::<String>(element, "type")?.or(attribute(element, "class")?);
                self.tiles.insert(id, Tile { class: class.filter(|class| !class.is_empty()), area, ..Tile::default() });
                self.open = Some(id);
            }
            (b"frame", Some(tile)) => tile.frames.push((required(element, "tileid")?, required(element, "duration")?)),
            (b"image", Some(tile)) => tile.picture = Some(picture(file, element)?),
            (b"image", None) => {
                self.picture = Some(picture(file, element)?);
                // Older versions do not say how many columns there are.
                let [margin, spacing, width] = [self.margin, self.spacing, self.tile_size[0]].map(u32::from);
                if self.columns == 0 {
                    let room = required::<u32>(element, "width")?.saturating_sub(margin).saturating_add(spacing);
                    self.columns = room.checked_div(width + spacing).unwrap_or(0);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_to(&self, out: &mut Animations) -> Result<()> {
        for (id, tile) in self.tiles.iter().filter(|(_, tile)| !tile.frames.is_empty()) {
            limits::Budget::default().spend(tile.frames.len(), 0)?;
            let frame = |&(shown, ms): &(u32, u32)| {
                let cell = self.cell(shown).ok_or_else(|| damaged(&format!("tile {shown} has no picture")))?;
                Ok(Frame { cell: Rc::new(cell), ms: Some(ms.into()) })
            };
            let name = tile.class.clone().unwrap_or_else(|| format!("tile {id}"));
            out.add(&name, vec![tile.frames.iter().map(frame).collect::<Result<_>>()?], None)?;
        }
        Ok(())
    }

    fn cell(&self, id: u32) -> Option<Cell> {
        if let Some(Tile { picture: Some(picture), area, .. }) = self.tiles.get(&id) {
            return Some(Cell::new(picture, Part { area: *area, ..Part::default() }, None));
        }
        let place = [id.checked_rem(self.columns)?, id / self.columns];
        let [x, y] = [0, 1].map(|axis| {
            let step = i64::from(self.tile_size[axis]) + i64::from(self.spacing);
            i32::try_from(i64::from(self.margin) + i64::from(place[axis]) * step).unwrap_or(i32::MAX)
        });
        let area = Some([x, y, self.tile_size[0].into(), self.tile_size[1].into()]);
        Some(Cell::new(self.picture.as_ref()?, Part { area, ..Part::default() }, None))
    }
}

fn picture(file: &Path, element: &BytesStart) -> Result<Picture> {
    let colour = |hex: String| {
        let digits = Some(hex.trim_start_matches('#')).filter(|digits| digits.len() == 6);
        let colour = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, rgb @ ..] =
            colour.ok_or_else(|| damaged(&format!("{} is no colour", text::quoted(&hex))))?.to_be_bytes();
        Ok(rgb)
    };
    let clear = attribute(element, "trans")?.map(colour).transpose()?;
    Ok(Picture { clear, ..Picture::new(&animation::locate(file, &required::<String>(element, "source")?)?) })
}

fn attribute<T: FromStr>(element: &BytesStart, name: &str) -> Result<Option<T>> {
    let unreadable = |detail: &str| damaged(&format!("the {name} of {} cannot be read ({detail})", tag(element)));
    let Some(found) = element.try_get_attribute(name).map_err(|error| unreadable(&error.to_string()))? else {
        return Ok(None);
    };
    let value = found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| unreadable(&error.to_string()))?;
    value.trim().parse().map(Some).map_err(|_| unreadable(&text::quoted(&value)))
}

fn required<T: FromStr>(element: &BytesStart, name: &str) -> Result<T> {
    attribute(element, name)?.ok_or_else(|| damaged(&format!("{} has no {name}", tag(element))))
}

fn tag(element: &BytesStart) -> String {
    format!("<{}>", String::from_utf8_lossy(element.name().as_ref()))
}

fn damaged(cause: &str) -> Error {
    Error::bad_input(format!("as a file of Tiled's, {cause}"), "open it in Tiled, and save it again")
}
