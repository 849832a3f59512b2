//! Registration points for the fuzzer.

use super::act::Act;
use super::compose::compose;
use super::listing;
use super::probe::Probe;
use super::spr::Spr;
use std::sync::LazyLock;

/// A sound partner for whichever file is being fuzzed.
static PAIR: LazyLock<(Act, Spr)> = LazyLock::new(|| {
    let files = Probe { name: "probe", poses: 2, delay: 4.0, seconds: 10 }.files(super::probe::INTERVAL);
    (Act::parse(&files[0].1).expect("the probe's ACT"), Spr::parse(&files[1].1).expect("the probe's SPR"))
});

pub fn act(bytes: &[u8]) {
    let Ok(act) = Act::parse(bytes) else { return };
    listing::list_act(&act).text();
    if let Some(clip) = act.clips.first() {
        let _ = compose(&clip.frames, &PAIR.1);
    }
}

pub fn spr(bytes: &[u8]) {
    let Ok(spr) = Spr::parse(bytes) else { return };
    listing::list_spr(&spr).text();
    let _ = compose(&PAIR.0.clips[0].frames, &spr);
    for bitmap in spr.true_colour.iter().filter(|bitmap| !bitmap.bytes.is_empty()) {
        spr.pixel(bitmap, true, bitmap.width - 1, 0);
    }
}

pub fn data_ini(bytes: &[u8]) {
    let _ = super::client::archive_names(bytes);
}

pub fn grf(bytes: &[u8]) {
    let Ok(mut grf) = super::grf::Grf::parse(std::io::Cursor::new(bytes)) else { return };
    for index in 0..grf.files.len().min(4) {
        let _ = grf.read(index, super::act::LARGEST_FILE);
    }
}
