//! Animations that are made up at random, written in each format as its program would, and read back.

use super::{Choice, open};
use crate::timing::art::Art;
use image::{Rgba, RgbaImage, imageops};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Each frame's pose and time.
type Played = Vec<(u8, f64)>;

const TRIALS: u64 = 40;
const POSES: u8 = 24;
/// Each pose is trimmed to this from a frame of 8 x 8, at an offset that depends on it.
const SIZE: [u32; 2] = [3, 2];

fn offset(pose: u8) -> [u32; 2] {
    [u32::from(pose % 4), u32::from(pose % 5)]
}

/// Its red is its number. No turn or mirror leaves it the same.
fn picture(pose: u8) -> RgbaImage {
    RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| Rgba([pose, 10 * x as u8, 10 * y as u8, 255]))
}

struct Folder(tempfile::TempDir);

impl Folder {
    /// poses.png has each pose in a square of 4, and below it the same turned clockwise.
    fn new() -> Self {
        let (folder, mut sheet) = (Self(tempfile::tempdir().unwrap()), RgbaImage::new(4 * u32::from(POSES), 8));
        for pose in 0..POSES {
            imageops::replace(&mut sheet, &picture(pose), 4 * i64::from(pose), 0);
            imageops::replace(&mut sheet, &imageops::rotate90(&picture(pose)), 4 * i64::from(pose), 4);
        }
        sheet.save(folder.0.path().join("poses.png")).unwrap();
        folder
    }

    fn write(&self, name: &str, text: impl ToString) -> &Self {
        std::fs::create_dir_all(self.0.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(self.0.path().join(name), text.to_string()).unwrap();
        self
    }

    fn open(&self, name: &str, choice: Choice) -> Result<Art, String> {
        open(&self.0.path().join(name), choice).map_err(|error| error.to_string())
    }

    #[track_caller]
    fn read(&self, name: &str, text: impl ToString) -> BTreeMap<String, Vec<Played>> {
        played(&self.write(name, text).open(name, Choice::default()).unwrap())
    }

    #[track_caller]
    fn assert_refused(&self, name: &str, text: impl ToString, wanted: &str) {
        let why = self.write(name, text).open(name, Choice::default()).unwrap_err();
        assert!(why.contains(wanted), "{why}");
    }
}

/// Each way that each animation is timed, as it was drawn. Every pose must be whole, and in its place.
#[track_caller]
fn played(art: &Art) -> BTreeMap<String, Vec<Played>> {
    let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for clip in art.clips.iter().filter(|clip| clip.timed && !art.drawings[clip.frames[0].0].is_mirrored) {
        let frame = |&(drawing, ticks): &(usize, f64)| {
            let (drawing, pose) = (&art.drawings[drawing], art.drawings[drawing].image[(0, 0)][0]);
            assert_eq!(*drawing.image, picture(pose));
            assert!([offset(pose).map(|at| at as i32 - 4), [-1, -1]].contains(&drawing.corner), "{:?}", drawing.corner);
            (pose, (ticks * 1000.0).round() / 1000.0)
        };
        all.entry(clip.action.clone()).or_default().push(clip.frames.iter().map(frame).collect());
    }
    all
}

/// Two or three animations, of poses that no other has.
fn made_up(random: &mut ChaCha8Rng) -> Vec<(String, Played)> {
    let mut poses = Vec::from_iter(0..POSES);
    poses.sort_by_cached_key(|_| random.random::<u32>());
    let names = &["idle", "walk 2", "run"][..random.random_range(2..=3)];
    let mut frames = |count: usize, random: &mut ChaCha8Rng| {
        Vec::from_iter(poses.drain(..count).map(|pose| (pose, f64::from(random.random_range(2..60) * 5))))
    };
    names.iter().map(|name| (name.to_string(), frames(random.random_range(3..=7), random))).collect()
}

fn one_way(all: &[(String, Played)]) -> BTreeMap<String, Vec<Played>> {
    all.iter().map(|(name, frames)| (name.clone(), vec![frames.clone()])).collect()
}

fn bounced(frames: &[(u8, f64)]) -> Played {
    frames.iter().chain(frames[1..frames.len() - 1].iter().rev()).copied().collect()
}

fn entry(name: &str, (pose, ms): (u8, f64), rotated: bool) -> Value {
    let ([x, y], [w, h]) = (offset(pose), SIZE);
    json!({
        "filename": name, "frame": {"x": 4 * pose, "y": if rotated { 4 } else { 0 }, "w": w, "h": h}, "rotated": rotated,
        "spriteSourceSize": {"x": x, "y": y, "w": w, "h": h}, "sourceSize": {"w": 8, "h": 8}, "duration": ms,
    })
}

/// One row of a frame, as a layer of its own.
fn layer_of(mut entry: Value, row: u32) -> Value {
    for key in ["frame", "spriteSourceSize"] {
        (entry[key]["y"], entry[key]["h"]) = (json!(entry[key]["y"].as_u64().unwrap() + u64::from(row)), json!(1));
    }
    entry
}

fn aseprite(frames: Vec<Value>, tags: Value) -> Value {
    let layers = json!([{"name": "Layer 1", "opacity": 255}, {"name": "arm (left)", "opacity": 255}]);
    json!({"frames": frames, "meta": {
        "app": "https://www.aseprite.org/", "version": "1.3.7-x64", "image": "poses.png", "frameTags": tags, "layers": layers,
    }})
}

#[test]
fn every_way_that_aseprite_exports_gives_each_tag_its_own_frames() {
    let folder = Folder::new();
    for seed in 0..10 * TRIALS {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let all = made_up(random);
        let [split_tags, one_tag, split_layers, as_hash, own_names] = [0; 5].map(|_| random.random_bool(0.4));
        let lost = random.random_bool(0.4).then(|| (random.random_range(0..all.len()), random.random_range(0..3)));
        let (mut tags, mut wanted, mut runs, mut from) = (Vec::new(), Vec::new(), Vec::<Vec<_>>::new(), 0);
        for (nth, (name, frames)) in all.iter().enumerate() {
            let direction = ["forward", "reverse", "pingpong", "pingpong_reverse"][random.random_range(0..4)];
            tags.push(json!({"name": name, "from": from, "to": from + frames.len() - 1, "direction": direction}));
            let mut order = frames.clone();
            order
                .iter_mut()
                .zip(frames.iter().rev())
                .filter(|_| direction.ends_with("reverse"))
                .for_each(|(a, b)| *a = *b);
            let is_exported = !one_tag || nth == 1;
            if is_exported && lost.is_none_or(|lost| lost.0 != nth) {
                wanted.push((name.clone(), if direction.starts_with("pingpong") { bounced(&order) } else { order }));
            }
            let is_own_run = split_tags || one_tag;
            runs.extend((is_own_run || runs.is_empty()).then(Vec::new));
            let kept = frames.iter().enumerate().filter(|&(at, _)| is_exported && lost != Some((nth, at)));
            let numbered =
                kept.map(|(at, &frame)| (is_own_run.then_some(name), at + if is_own_run { 0 } else { from }, frame));
            runs.last_mut().unwrap().extend(numbered);
            from += frames.len();
        }
        let mut frames = Vec::new();
        for (run, row) in runs.iter().flat_map(|run| (0..1 + u32::from(split_layers)).map(move |row| (run, row))) {
            for &(tag, number, frame) in run {
                let layer = split_layers.then_some(["Layer 1", "arm (left)"][row as usize]);
                let name = match own_names {
                    true => format!("{}_{}_{number:03}", layer.unwrap_or("hero"), tag.map_or("", |tag| tag)),
                    false => {
                        let layer = layer.map_or(String::new(), |layer| format!(" ({layer})"));
                        format!("hero2{layer}{} {number}.aseprite", tag.map_or(String::new(), |tag| format!(" #{tag}")))
                    }
                };
                frames.push(if split_layers {
                    layer_of(entry(&name, frame, false), row)
                } else {
                    entry(&name, frame, false)
                });
            }
        }
        let mut export = aseprite(frames.clone(), json!(tags));
        if as_hash {
            export["frames"] = frames.into_iter().map(|it| (it["filename"].as_str().unwrap().to_owned(), it)).collect();
        }
        // With names of one's own, a count from 1 looks the same as a first frame that was left out.
        if wanted.is_empty() || own_names && !split_tags && !one_tag && lost == Some((0, 0)) {
            folder.assert_refused("hero.json", export, "Ignore Empty");
        } else {
            assert_eq!(folder.read("hero.json", &export), one_way(&wanted), "seed {seed}: {export}");
        }
    }
}

#[test]
fn a_tag_that_repeats_is_played_as_aseprite_does_or_as_if_it_did_not() {
    let frames = Vec::from_iter((0..5).map(|pose| entry(&format!("a {pose}.ase"), (pose, 50.0), false)));
    let cases: [(_, _, _, &[u8]); 4] = [
        ("forward", "forward", "3", &[0, 1, 2, 3, 1, 2, 3, 1, 2, 3, 4]),
        ("forward", "pingpong", "3", &[0, 1, 2, 3, 2, 1, 2, 3, 4]),
        ("forward", "reverse", "0", &[0, 3, 2, 1, 4]),
        ("reverse", "forward", "2", &[4, 3, 2, 1, 3, 2, 1, 0]),
    ];
    for (outer, inner, repeat, wanted) in cases {
        let tags = json!([
            {"name": "all", "from": 0, "to": 4, "direction": outer},
            {"name": "part", "from": 1, "to": 3, "direction": inner, "repeat": repeat},
        ]);
        let ways = &Folder::new().read("a.json", aseprite(frames.clone(), tags))["all"];
        assert_eq!(Vec::from_iter(ways[1].iter().map(|frame| frame.0)), wanted);
        assert_eq!([ways.len(), ways[0].len()], [2, 5]);
    }
}

#[test]
fn an_export_whose_frames_cannot_be_placed_is_refused() {
    let named = |names: &[&str]| Vec::from_iter((0..).zip(names).map(|(pose, name)| entry(name, (pose, 50.0), false)));
    let tags = json!([{"name": "a", "from": 0, "to": 1}, {"name": "b", "from": 2, "to": 3}]);
    let folder = Folder::new();
    let two_documents = named(&["x 0.ase", "x 1.ase", "y 0.ase", "y 1.ase"]);
    folder.assert_refused("a.json", aseprite(two_documents, tags.clone()), "one document at a time");
    folder.assert_refused("a.json", aseprite(named(&["x 0.ase", "x 1.ase"]), tags.clone()), "\"b\" names frames");
    folder.assert_refused("a.json", aseprite(named(&["x 0.ase", "x 2.ase"]), json!([])), "Ignore Empty");
    let mut old = aseprite(named(&["x 0.ase", "x 1.ase", "x 3.ase", "x 4.ase"]), tags);
    old["meta"]["version"] = json!("1.2.25");
    folder.assert_refused("a.json", old, "Ignore Empty");
}

/// In the order of no animation, with a still picture among them.
fn atlas(all: &[(String, Played)], random: &mut ChaCha8Rng, is_timed: bool) -> Value {
    let mut frames = vec![entry("logo.png", (0, 1.0), false)];
    for (name, played) in all {
        frames
            .extend((8..).zip(played).map(|(number, &it)| entry(&format!("{name}_{number}.png"), it, random.random())));
    }
    frames.sort_by_cached_key(|_| random.random::<u32>());
    frames.iter_mut().filter(|_| !is_timed).for_each(|frame| drop(frame.as_object_mut().unwrap().remove("duration")));
    match random.random() {
        true => json!({"frames": frames, "meta": {"image": "poses.png"}}),
        false => {
            json!({"textures": Vec::from_iter(frames.chunks(4).map(|it| json!({"image": "poses.png", "frames": it})))})
        }
    }
}

#[test]
fn an_atlas_is_timed_by_its_own_durations_or_by_the_ticks_given() {
    let folder = Folder::new();
    for seed in 0..TRIALS {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let all = made_up(random);
        assert_eq!(folder.read("timed.json", atlas(&all, random, true)), one_way(&all));
        folder.assert_refused("bare.json", atlas(&all, random, false), "--ticks");
        let ticks = Vec::from_iter(all[0].1.iter().map(|frame| frame.1));
        let choice = Choice { tag: Some("Idle"), ticks: Some(&ticks) };
        assert_eq!(played(&folder.open("bare.json", choice).unwrap()), one_way(&all[..1]));
        assert!(folder.open("timed.json", choice).unwrap_err().contains("times of its own"));
        assert!(
            folder.open("bare.json", Choice { ticks: Some(&[1.0; 11]), ..choice }).unwrap_err().contains("11 ticks")
        );
    }
}

#[test]
fn phaser_s_animations_time_an_atlas_whichever_of_the_two_is_named() {
    for seed in 0..TRIALS {
        let (folder, random) = (Folder::new(), &mut ChaCha8Rng::seed_from_u64(seed));
        let all = made_up(random);
        let (mut anims, mut wanted) = (Vec::new(), BTreeMap::new());
        for (name, played) in &all {
            let (usual, yoyo) = ([125.0, 50.0][random.random_range(0..2)], random.random());
            let own = |at: usize| if at == 1 { played[1].1 } else { 0.0 };
            let frame = |at| json!({"key": "hero", "frame": format!("{name}_{}.png", 8 + at), "duration": own(at)});
            let frames = Vec::from_iter((0..played.len()).map(frame));
            anims.push(json!({"key": name, "frameRate": 1000.0 / usual, "yoyo": yoyo, "repeat": -1, "frames": frames}));
            let ways = [0.0, usual].map(|added| {
                let time = |at: usize| if at == 1 { own(at) + added } else { usual };
                let once = Vec::from_iter(played.iter().enumerate().map(|(at, frame)| (frame.0, time(at))));
                if yoyo { bounced(&once) } else { once }
            });
            wanted.insert(name.clone(), ways.to_vec());
        }
        folder.write("package.json", "[1]").write("anims.json", json!({"anims": anims}));
        assert_eq!(folder.read("sprites.json", atlas(&all, random, false)), wanted);
        assert_eq!(played(&folder.open("anims.json", Choice::default()).unwrap()), wanted);
        folder.write("more.json", json!({"anims": anims}));
        assert!(folder.open("sprites.json", Choice::default()).unwrap_err().contains("both \"anims.json\" and"));
    }
}

#[test]
fn godot_s_frames_last_their_duration_over_the_speed_in_either_version() {
    let folder = Folder::new();
    folder.write("project.godot", "config_version=5");
    for seed in 0..TRIALS {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (mut all, [is_old, is_scene]) = (made_up(random), [random.random(), random.random()]);
        let id = |number: u8| if is_old { format!(" {number} ") } else { format!("\"id_{number}\"") };
        let kind = if is_scene { "gd_scene" } else { "gd_resource type=\"SpriteFrames\"" };
        let path = ["res://poses.png", "../poses.png"][random.random_range(0..2)];
        let mut text =
            format!("[{kind} format=3]\n\n[ext_resource path=\"{path}\" type=\"Texture\" id={}]\n", id(99).trim());
        for pose in 0..POSES {
            let ([x, y], atlas) = (offset(pose), id(99));
            text += &format!("\n; Pose [{pose}\n[sub_resource type=\"AtlasTexture\" id={}]\n", id(pose).trim());
            text += &format!(
                "atlas = ExtResource({atlas})\nregion = Rect2( {}, 0, 3, 2 )\nmargin = Rect2({x}, {y}, 5, 6)\n",
                4 * pose
            );
        }
        let mut animations = Vec::new();
        for (name, played) in &mut all {
            let (speed, mode) =
                ([5.0, 12.5][random.random_range(0..2)], ["true", "0", "1", "2"][random.random_range(0..4)]);
            let frame = |&(pose, ms): &(u8, f64)| match is_old {
                true => format!("SubResource({})", id(pose)),
                false => {
                    format!("{{\n\"duration\": {},\n\"texture\": SubResource({})\n}}", ms * speed / 1000.0, id(pose))
                }
            };
            let (frames, mark) = (Vec::from_iter(played.iter().map(frame)).join(", "), if is_old { "" } else { "&" });
            animations.push(format!("{{\n\"frames\": [ {frames} ],\n\"loop\": {mode},\n\"name\": {mark}\"{name}\",\n\"speed\": {speed:?}\n}}"));
            let scale = if is_scene { 2.0 } else { 1.0 };
            played.iter_mut().for_each(|frame| frame.1 = if is_old { 1000.0 / speed } else { frame.1 } / scale);
            *played = if mode == "2" { bounced(played) } else { played.clone() };
        }
        let heading = if is_scene {
            format!("sub_resource type=\"SpriteFrames\" id={}", id(98).trim())
        } else {
            "resource".into()
        };
        text += &format!("\n[{heading}]\nanimations = [{}]\n", animations.join(", "));
        if is_scene {
            text += "\n[node name=\"A ]\" groups=[\"b\"]]\ntext = \"two\n[lines] \\\" here\"\nmetadata/x = Array[int]([1])\n";
            text += &format!("sprite_frames = SubResource({})\nspeed_scale = 2.0\n", id(98));
        }
        assert_eq!(folder.read("actors/hero.tres", &text), one_way(&all), "{text}");
        folder.assert_refused("actors/hero.tres", text.replace("\"speed\": ", "\"speed\": 1,"), "of Godot's");
        folder.assert_refused("actors/hero.tres", &text[..text.rfind("\"speed\"").unwrap()], "cannot be read");
    }
}

#[test]
fn a_region_of_godot_s_may_be_a_file_of_its_own_but_not_a_part_of_itself() {
    let region = |source: &str, pose: u8| {
        let head = format!("[gd_resource type=\"AtlasTexture\"]\n[ext_resource path=\"{source}\" id=\"1\"]\n");
        format!("{head}[resource]\natlas = ExtResource(\"1\")\nregion = Rect2({}, 0, 3, 2)\n", 4 * pose)
    };
    let frames =
        "[gd_resource type=\"SpriteFrames\"]\n[ext_resource path=\"a.tres\" id=1]\n[ext_resource path=\"b.tres\" id=2]
        [resource]\nanimations = [{\"frames\": [ExtResource(1), ExtResource(2)], \"name\": \"it\\'s\"}]";
    let folder = Folder::new();
    folder.write("a.tres", region("poses.png", 7)).write("b.tres", region("poses.png", 9));
    assert_eq!(folder.read("hero.tres", frames)["it's"], [[(7, 200.0), (9, 200.0)]]);
    folder.write("b.tres", region("b.tres", 0)).assert_refused("hero.tres", frames, "cut from itself");
}

#[test]
fn tiled_s_tiles_are_cut_from_a_grid_or_from_pictures_of_their_own() {
    let folder = Folder::new();
    for seed in 0..TRIALS {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (all, is_collection) = (made_up(random), random.random());
        let [margin, spacing, columns] = [0..3, 0..3, 1..7].map(|range| random.random_range::<u32, _>(range));
        let mut grid = RgbaImage::new(2 * margin + columns * (3 + spacing) - spacing, 200);
        let mut tiles = String::new();
        for pose in 0..u32::from(POSES) {
            let [x, y] = [pose % columns * (3 + spacing), pose / columns * (2 + spacing)].map(|at| at + margin);
            imageops::replace(&mut grid, &picture(pose as u8), x.into(), y.into());
            let animation = all.iter().find(|each| u32::from(each.1[0].0) == pose);
            let class = animation
                .map_or(String::new(), |each| format!("{}='{}'", ["type", "class"][pose as usize % 2], each.0));
            let frames = animation
                .iter()
                .flat_map(|each| &each.1)
                .map(|(id, ms)| format!("<frame tileid='{id}' duration='{ms}'/>"));
            let image = if is_collection { "<image source='poses.png'/>" } else { "" };
            let area = format!("x='{}' width='3' height='2'", 4 * pose);
            tiles += &format!(
                "<tile id='{pose}' {class} {area}>{image}<animation>{}</animation></tile>\n",
                String::from_iter(frames)
            );
        }
        grid.save(folder.0.path().join("a&b.png")).unwrap();
        let image = if is_collection {
            String::new()
        } else {
            format!("<image source='a&amp;b.png' width='{}'/>", grid.width())
        };
        let columns = if random.random() { format!("columns='{columns}'") } else { String::new() };
        let layout = format!("tilewidth='3' tileheight='2' margin='{margin}' spacing='{spacing}' {columns}");
        let text = format!("<?xml version='1.0'?>\n<tileset {layout}>{image}\n{tiles}</tileset>");
        assert_eq!(folder.read("tiles.tsx", &text), one_way(&all), "{text}");
        folder.assert_refused("tiles.tsx", &text[..text.len() - 10], "cut short");
    }
}

#[test]
fn a_tileset_s_clear_colour_is_not_drawn() {
    let frames = "<frame tileid='0' duration='50'/><frame tileid='1' duration='50'/>";
    let text = format!(
        "<tileset tilewidth='4' tileheight='1' columns='9'><image source='poses.png' trans='#010000'/>
         <tile id='3'><animation>{frames}</animation></tile></tileset>"
    );
    let art = Folder::new().write("a.tsx", text).open("a.tsx", Choice { tag: Some("tile 3"), ticks: None }).unwrap();
    assert_eq!(Vec::from_iter(art.clips[0].frames.iter().map(|frame| art.drawings[frame.0].image.width())), [3, 2]);
}

#[test]
fn text_that_would_take_far_more_memory_than_its_length_is_refused() {
    let folder = Folder::new();
    folder.assert_refused("a.json", format!("{{\"frames\": [{}0]}}", "0,".repeat(1_000_000)), "1000000 values");
    folder.assert_refused("a.tres", "[a]".repeat(1_000_001), "1000000 values");
    folder.assert_refused("a.tsx", "<a>".repeat(1_000_001), "1000000 values");
}
