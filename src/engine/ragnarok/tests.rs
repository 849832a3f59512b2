//! Files of every version and packing, written at random from the published layouts and read back.

use super::act::Act;
use super::client;
use super::compose::compose;
use super::grf::Grf;
use super::scramble::round;
use super::spr::Spr;
use super::sprite::Archives;
use flate2::{Compression, write::ZlibEncoder};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::io::{Cursor, Write};
use std::path::Path;

fn words(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u32).to_le_bytes()).collect()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A 0, the properties, and a stream with no size and no end mark.
fn lzma(bytes: &[u8]) -> Vec<u8> {
    let options = LzmaOptions::with_preset(0);
    let start = [vec![0, options.get_props()], words([options.dict_size as usize])].concat();
    let mut writer = LzmaWriter::new_no_header(start, &options, false).unwrap();
    writer.write_all(bytes).unwrap();
    writer.finish().unwrap()
}

fn scrambled(packed: &[u8], flags: u8) -> Vec<u8> {
    const TRADED: [u8; 14] = [0x00, 0x2B, 0x01, 0x68, 0x48, 0x77, 0x60, 0xFF, 0x6C, 0x80, 0xB9, 0xC0, 0xEB, 0xFE];
    let cycle = [3, 3, 4, 5, 14, 15, 22][packed.len().to_string().len() - 1];
    let mut blocks = Vec::from_iter(packed.chunks(8).map(|some| std::array::from_fn(|at| *some.get(at).unwrap_or(&0))));
    let is_round = |number: usize| number < 20 || flags == 3 && number.is_multiple_of(cycle);
    for number in (0..blocks.len()).filter(|&number| flags == 3 && !is_round(number)).step_by(7).skip(1) {
        let [a, b, c, d, e, f, g, h] = blocks[number];
        blocks[number] = [d, e, f, a, b, g, c, TRADED.iter().position(|&it| it == h).map_or(h, |at| TRADED[at ^ 1])];
    }
    (0..).zip(blocks).flat_map(|(number, block)| if is_round(number) { round(block) } else { block }).collect()
}

struct Stored {
    path: String,
    flags: u8,
    contents: Vec<u8>,
    pack: fn(&[u8]) -> Vec<u8>,
}

fn plain(path: &str, contents: Vec<u8>) -> Stored {
    Stored { path: path.into(), flags: 1, contents, pack: zlib }
}

fn grf(signature: &[u8], version: usize, files: &[Stored]) -> Vec<u8> {
    const SEED: usize = 0x1234;
    let (mut data, mut table) = (Vec::new(), Vec::new());
    for Stored { path, flags, contents, pack } in files {
        let (packed, name, size) = (pack(contents), encoding_rs::EUC_KR.encode(path).0, contents.len());
        let stored = match flags {
            1 if version < 0x200 => scrambled(&packed, if path.to_lowercase().ends_with(".act") { 5 } else { 3 }),
            3 | 5 => scrambled(&packed, *flags),
            _ => packed.clone(),
        };
        if version < 0x200 {
            let mut padded = name.to_vec();
            padded.resize((name.len() + 1).next_multiple_of(8), 0);
            let name = padded.as_chunks().0.iter().flat_map(|&block| round(block)).map(|byte| byte.rotate_left(4));
            table.extend([words([padded.len() + 6]), vec![0; 2], name.collect(), vec![0; 4]].concat());
            table.extend(words([packed.len() + size + 715, stored.len() + 37579, size]));
        } else {
            table.extend([&name[..], &[0], &words([packed.len(), stored.len(), size])].concat());
        }
        table.extend([vec![*flags], words([data.len()]), words((version == 0x300).then_some(0))].concat());
        data.extend(stored);
    }
    let mut header = signature.to_vec();
    header.resize(30, 0);
    let [high, count] = if version == 0x300 { [0, files.len()] } else { [SEED, files.len() + SEED + 7] };
    header.extend(words([data.len(), high, count, version]));
    if version >= 0x200 {
        table =
            [words((version == 0x300).then_some(0)), words([zlib(&table).len(), table.len()]), zlib(&table)].concat();
    }
    [header, data, table].concat()
}

#[test]
fn an_archive_of_any_version_gives_back_its_files_however_they_are_stored() {
    let mut random = ChaCha8Rng::seed_from_u64(29);
    for (trial, version) in [0x102, 0x103, 0x200, 0x300].into_iter().cycle().take(24).enumerate() {
        let mut file = |number: usize| {
            // Packed sizes of two to seven digits, each of which is scrambled in its own way.
            let length =
                if trial == 2 && number == 0 { 1_100_000 } else { 3 * 10usize.pow(random.random_range(0..6)) / 2 };
            let contents = [b'A'].into_iter().chain((0..length).map(|_| random.random::<u8>())).collect();
            let flags = if version < 0x200 { 1 } else { [3, 5, 1][number % 3] };
            let path =
                format!("data\\몬스터\\{}.{}", "x".repeat(number + 1), ["ACT", "spr"][random.random_range(0..2)]);
            Stored { path, flags, contents, pack: [zlib, lzma, <[u8]>::to_vec][random.random_range(0..3)] }
        };
        let mut files = Vec::from_iter((0..6).map(&mut file));
        files.push(Stored { flags: 0, ..plain("data\\몬스터", Vec::new()) });
        let signature = [b"Master of Magic".as_slice(), b"Our Own Server"][trial / 4 % 2];
        let mut read = Grf::parse(Cursor::new(grf(signature, version, &files))).unwrap();
        assert_eq!(read.files.len(), 6);
        for (index, file) in files[..6].iter().enumerate() {
            assert_eq!(read.files[index].path, file.path);
            assert!(read.read(index, 1 << 24).unwrap() == file.contents, "trial {trial}, file {index}");
        }
    }
}

/// One clip of one frame, whose one layer draws image 0 at `centre`.
fn act(minor: u8, centre: [u32; 2], delay: f32) -> Vec<u8> {
    let ([x, y], one) = (centre.map(|word| word as usize), 1f32.to_bits() as usize);
    let frame = words([1, x, y, 0, 0, usize::MAX, one, one, 0, 0, 0, 0, usize::MAX, 0]);
    [
        vec![b'A', b'C', minor, 2, 1, 0],
        vec![0; 10],
        words([1]),
        vec![0; 32],
        frame,
        words([0, delay.to_bits() as usize]),
    ]
    .concat()
}

#[test]
fn the_newer_versions_draw_what_was_put_in_them() {
    let mut random = ChaCha8Rng::seed_from_u64(29);
    for _ in 0..20 {
        let [width, height] = [0; 2].map(|_| 2 * random.random_range(1..150usize));
        let palette = Vec::from_iter((0..256).map(|_| [random.random(), random.random(), random.random(), 255u8]));
        let indices = Vec::from_iter((0..width * height).map(|_| random.random_range(1..=255u8)));
        let pixels = Vec::from_iter(indices.iter().map(|&index| palette[usize::from(index)]));
        let size = [width, height].map(|side| (side as u16).to_le_bytes()).concat();
        let packed =
            zlib(&Vec::from_iter(pixels.iter().flat_map(|&[red, green, blue, alpha]| [blue, green, red, alpha])));
        let long_runs =
            [b"SP\x02\x02\x01\0\0\0", &size[..], &words([indices.len()]), &indices, &palette.concat()].concat();
        let true_colour = [b"SP\x02\x03\x01\0\0\0", &size[..], &words([packed.len()]), &packed].concat();

        let centre = [0; 2].map(|_| random.random_range(-90.0..90.0f32));
        let act = Act::parse(&act(6, centre.map(f32::to_bits), 4.0)).unwrap();
        for spr in [long_runs, true_colour] {
            let (drawn, corner) = compose(&act.clips[0].frames, &Spr::parse(&spr).unwrap()).unwrap();
            assert!(*drawn[0] == pixels.concat());
            assert_eq!(corner, [0, 1].map(|axis| centre[axis].floor() as i32 - [width, height][axis] as i32 / 2));
        }
    }
}

#[test]
fn a_data_ini_gives_its_archives_by_number_however_it_is_written() {
    let mut random = ChaCha8Rng::seed_from_u64(29);
    for _ in 0..50 {
        let numbers = Vec::from_iter((0..14).filter(|&number| number == 10 || random.random_bool(0.4)));
        let mut lines =
            Vec::from_iter(numbers.iter().map(|number| format!("{number}{}a {number}.grf", ["=", " = "][number % 2])));
        lines.extend(["; 3=old.grf".into(), "15= ; none".into(), String::new()]);
        lines.sort_by_cached_key(|_| random.random::<u32>());
        let heading = ["[Data]", "\u{feff}[DATA]", "[Other]\n0=no.grf\n[data]"][random.random_range(0..3)];
        let text = format!("{heading}\r\n{}", lines.join(["\n", "\r\n"][random.random_range(0..2)]));
        let wanted = Vec::from_iter(numbers.iter().map(|number| format!("a {number}.grf")));
        assert_eq!(client::archive_names(text.as_bytes()).unwrap(), wanted, "{text}");
    }
    for (text, wanted) in [("[Data]\n0=a\n0=b", "two archives"), ("[Data]\nx=a", "not a number"), ("0=a", "no archive")]
    {
        assert!(client::archive_names(text.as_bytes()).unwrap_err().to_string().contains(wanted), "{text}");
    }
}

const MONSTER: &str = "data\\sprite\\몬스터\\slime.act";
const NPC: &str = "data\\sprite\\npc\\slime.act";

/// The delay of the sprite called "slime" in a client with these archives, which DATA.INI names in capitals, and files.
fn delay_in(archives: &[Option<Vec<Stored>>], loose: &[(&str, f32)]) -> Result<f64, String> {
    let folder = tempfile::tempdir().unwrap();
    let lines = String::from_iter((0..archives.len()).rev().map(|number| format!("{number}=A{number}.GRF\n")));
    std::fs::write(folder.path().join("DATA.INI"), format!("[Data]\n{lines}")).unwrap();
    for (number, files) in archives.iter().enumerate().filter_map(|(number, files)| Some((number, files.as_ref()?))) {
        std::fs::write(folder.path().join(format!("a{number}.grf")), grf(b"Master of Magic", 0x200, files)).unwrap();
    }
    for (path, delay) in loose {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), act(5, [0; 2], *delay)).unwrap();
    }
    let sprite = Archives::open(&[folder.path().join("DATA.INI")]).unwrap().sprite(Path::new("slime"));
    sprite.map(|sprite| sprite.act.clips[0].delay).map_err(|error| error.to_string())
}

fn holding(path: &str, delay: f32) -> Option<Vec<Stored>> {
    Some(vec![plain(path, act(5, [0; 2], delay))])
}

#[test]
fn a_name_means_the_monster_as_the_first_that_holds_it_has_it() {
    let archives = [holding(NPC, 1.0), holding(&MONSTER.to_uppercase(), 2.0), holding(MONSTER, 3.0), None];
    assert_eq!(delay_in(&archives, &[]), Ok(2.0));
    for folder in ["몬스터", "¸ó½ºÅÍ"] {
        assert_eq!(delay_in(&archives, &[(&format!("Data/sprite/{folder}/Slime.act"), 7.0)]), Ok(7.0));
    }
    let two = Some([NPC, "data\\sprite\\homun\\slime.act"].map(|path| plain(path, act(5, [0; 2], 1.0))).into());
    assert!(delay_in(&[two], &[]).unwrap_err().contains("2 files are called slime.act"));
}

#[test]
fn what_cannot_be_read_is_refused_and_never_lets_an_older_copy_through() {
    for flags in (0..=u8::MAX).filter(|flags| ![1, 3, 5].contains(flags)) {
        let sealed = Stored { flags, ..plain(MONSTER, act(5, [0; 2], 2.0)) };
        let why = delay_in(&[Some(vec![sealed]), holding(MONSTER, 3.0)], &[]).unwrap_err();
        assert!(why.contains("a0.grf") && why.contains("slime.act"), "{flags}: {why}");
    }
    assert!(delay_in(&[None, holding(MONSTER, 3.0)], &[]).unwrap_err().contains("A0.GRF: DATA.INI names it"));
}
