//! Godot's SpriteFrames, by itself in a .tres or inside a scene, as Godot 3 and 4 write it.

use super::animation::{self, Animations, Cell, Frame, MOST_WAYS, Part, Picture, there_and_back};
use super::godot_text::{self as syntax, Section, damaged, is_not, lookup, number, unquoted};
use super::limits::{self, Budget};
use crate::base::input::MEBIBYTE;
use crate::base::{Error, Result, text};
use crate::engine::bytes::has_extension;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Frames a second.
const DEFAULT_SPEED: f64 = 5.0;
const PINGPONG: &str = "2";
/// A region may be cut from another, and so on. More than this many are a circle.
const DEEPEST_REGION: usize = 4;
/// A .tres that holds one region has a few lines.
const LARGEST_REGION_FILE: u64 = MEBIBYTE;

struct Document<'a> {
    file: &'a Path,
    sections: &'a [Section<'a>],
    /// By kind and id.
    resources: HashMap<(&'a str, &'a str), &'a Section<'a>>,
}

pub fn read(file: &Path, text: &str, out: &mut Animations) -> Result<()> {
    let sections = syntax::sections(text)?;
    let document = Document::new(file, &sections);
    // The nodes that play each, with their speeds.
    let mut speeds: HashMap<&str, Vec<&str>> = HashMap::new();
    for node in sections.iter().filter(|section| section.kind == "node") {
        let played = node.property("sprite_frames").or(node.property("frames"));
        if let Some(id) = played.and_then(|played| id_in(played, "SubResource")) {
            speeds.entry(id).or_default().push(node.property("speed_scale").unwrap_or("1"));
        }
    }
    let mut is_found = false;
    for section in sections.iter().filter(|section| document.type_of(section) == Some("SpriteFrames")) {
        let Some(animations) = section.property("animations") else { continue };
        let of_nodes = section.attribute("id").and_then(|id| speeds.get(unquoted(id)));
        let mut scales = of_nodes.map_or(Ok(vec![1.0]), |all| all.iter().map(|scale| number(scale)).collect())?;
        scales.sort_by(f64::total_cmp);
        scales.dedup();
        for animation in syntax::list(animations)? {
            document.add(animation, &scales, out)?;
        }
        is_found = true;
    }
    let remedy = "give the .tres or .tscn in which the animations themselves are saved";
    if is_found { Ok(()) } else { Err(Error::bad_input("it holds no SpriteFrames of Godot's", remedy)) }
}

impl<'a> Document<'a> {
    fn new(file: &'a Path, sections: &'a [Section<'a>]) -> Self {
        let with_id = |section: &'a Section| Some(((section.kind, unquoted(section.attribute("id")?)), section));
        Self { file, sections, resources: sections.iter().filter_map(with_id).collect() }
    }

    /// The file's own resource has its type in the first heading.
    fn type_of(&self, section: &Section<'a>) -> Option<&'a str> {
        match section.kind {
            "resource" => self.sections[0].attribute("type").map(unquoted),
            "sub_resource" => section.attribute("type").map(unquoted),
            _ => None,
        }
    }

    /// `scales` are the speeds of the nodes that play it.
    fn add(&self, animation: &str, scales: &[f64], out: &mut Animations) -> Result<()> {
        let keys = syntax::dictionary(animation)?;
        let required = |key: &str| lookup(&keys, key).ok_or_else(|| damaged(&format!("an animation has no {key}")));
        let (name, listed) = (syntax::string(required("name")?)?, syntax::list(required("frames")?)?);
        Budget::default().spend(listed.len(), 0)?;
        let speed = lookup(&keys, "speed").map_or(Ok(DEFAULT_SPEED), number)?;
        let mut frames = Vec::new();
        for frame in listed {
            // In Godot 3 a frame is a bare texture.
            let keys = if frame.starts_with('{') { syntax::dictionary(frame)? } else { vec![("texture", frame)] };
            let texture = lookup(&keys, "texture").ok_or_else(|| damaged("a frame has no texture"))?;
            let duration = lookup(&keys, "duration").map_or(Ok(1.0), number)?;
            frames.push((Rc::new(self.texture(texture, 0)?), duration));
        }
        let frames = match lookup(&keys, "loop") {
            None | Some("true" | "false" | "0" | "1") => frames,
            Some(PINGPONG) => there_and_back(&frames),
            Some(other) => return Err(is_not(other, "a way to loop")),
        };
        let way = |&scale: &f64| {
            let rate = speed * scale;
            let timed = |(cell, duration): &(Rc<Cell>, f64)| Frame {
                cell: cell.clone(),
                ms: Some(1000.0 * duration / rate.abs()),
            };
            if rate < 0.0 { frames.iter().rev().map(timed).collect() } else { frames.iter().map(timed).collect() }
        };
        out.add(&name, scales.iter().take(MOST_WAYS + 1).map(way).collect(), None)
    }

    fn texture(&self, value: &str, depth: usize) -> Result<Cell> {
        if value == "null" {
            return Ok(Cell::default());
        } else if depth > DEEPEST_REGION {
            return Err(damaged("a texture is cut from itself"));
        }
        let find = |name, kind| self.resources.get(&(kind, id_in(value, name)?));
        if let Some(section) = find("SubResource", "sub_resource") {
            return self.region(section, depth);
        }
        let path = find("ExtResource", "ext_resource").and_then(|section| section.attribute("path"));
        let path = self.locate(&syntax::string(path.ok_or_else(|| is_not(value, "a texture that it lists"))?)?)?;
        if !has_extension(&path, &["tres"]) {
            return Ok(Cell::new(&Picture::new(&path), Part::default(), None));
        }
        let text = limits::read_text(&path, LARGEST_REGION_FILE)?;
        let region = syntax::sections(&text).and_then(|sections| {
            let own = sections.iter().find(|section| section.kind == "resource");
            Document::new(&path, &sections).region(own.ok_or_else(|| damaged("it has no [resource]"))?, depth)
        });
        region.map_err(|error| error.in_file(&path))
    }

    fn region(&self, section: &Section<'a>, depth: usize) -> Result<Cell> {
        let kind = self.type_of(section).unwrap_or_default();
        if kind != "AtlasTexture" {
            let cause = format!("a frame is of the type {}, which is not read", text::quoted(kind));
            return Err(Error::bad_input(cause, "use picture files, or regions of them"));
        }
        let mut cell = self.texture(section.property("atlas").unwrap_or("null"), depth + 1)?;
        let [x, y, width, height] = rectangle(section.property("region"))?;
        let [left, top, wider, taller] = rectangle(section.property("margin"))?;
        // With no region, it is all of what it is cut from.
        if let ([part], true) = (&mut cell.parts[..], width != 0 && height != 0) {
            let outer = part.area.unwrap_or_default();
            let [x, y] = [0, 1].map(|axis| [x, y][axis].saturating_add(outer[axis]).saturating_sub(part.offset[axis]));
            *part = Part { area: Some([x, y, width, height]), is_turned: false, offset: [left, top] };
            cell.size = Some([width.saturating_add(wider), height.saturating_add(taller)]);
        }
        Ok(cell)
    }

    /// `res://` is the folder of project.godot, and any other path starts at the file's own.
    fn locate(&self, path: &str) -> Result<PathBuf> {
        let Some(inside) = path.strip_prefix("res://") else { return animation::locate(self.file, path) };
        let depth = std::path::absolute(self.file).map_or(0, |whole| whole.components().count());
        let up = |levels: usize| self.file.with_file_name("../".repeat(levels) + "project.godot");
        let project = (0..depth).map(up).find(|project| project.is_file());
        animation::locate(project.as_deref().unwrap_or(self.file), inside)
    }
}

/// The id in `SubResource("id")`, for that `name`.
fn id_in<'a>(value: &'a str, name: &str) -> Option<&'a str> {
    syntax::arguments(value, name)?.first().map(|id| unquoted(id))
}

/// A property at its default is left out.
fn rectangle(value: Option<&str>) -> Result<[i32; 4]> {
    let Some(value) = value else { return Ok([0; 4]) };
    let sides = syntax::arguments(value, "Rect2").unwrap_or_default();
    let sides: Vec<i32> = sides.iter().map(|side| Ok(number(side)?.round() as i32)).collect::<Result<_>>()?;
    sides.try_into().map_err(|_| is_not(value, "a rectangle"))
}
