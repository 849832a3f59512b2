use super::*;
use crate::base::Rate;
use crate::footage::excerpt::Excerpt;
use crate::vision::poses::Learner;
use image::{Rgb, RgbImage};
use std::sync::atomic::{AtomicUsize, Ordering};

const EVERYTHING: Request = Request {
    fps: Some(Rate::SIXTY),
    excerpt: Excerpt { from: None, to: None },
    region: None,
    at: None,
    ignore: &[],
    recogniser: &Learner,
    art: &[],
    updates_for: None,
};

/// The scan, and how many pictures its readings from end to end took in.
fn counted(path: &Path, request: Request) -> (Scan, usize) {
    let pictures = AtomicUsize::new(0);
    let scan = scan(path, request, "", None, &|_| _ = pictures.fetch_add(1, Ordering::Relaxed)).unwrap();
    (scan, pictures.into_inner())
}

#[test]
fn a_scan_in_the_cache_is_not_decoded_again() {
    let [frames, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    (0..3).for_each(|number| RgbImage::new(16, 16).save(frames.path().join(format!("{number}.png"))).unwrap());
    let path = frames.path().to_owned();
    let pictures = |hash| scan(&path, EVERYTHING, hash, Some(cache.path()), &|_| ()).ok().map(|scan| scan.frames);
    assert_eq!(pictures("one"), Some(3));
    frames.close().unwrap();
    assert_eq!([pictures("one"), pictures("another")], [Some(3), None]);
}

#[test]
fn an_animation_that_starts_late_is_seen_from_its_start_in_one_reading() {
    let frames = tempfile::tempdir().unwrap();
    for number in 0..900u32 {
        // Three greys in turn: from the start on the left, and from picture 300 on the right.
        let grey = |x: u32, y: u32| match (x / 16, y / 16, number.checked_sub(300)) {
            (1, 1, _) => 100 + 60 * (number / 7 % 3),
            (6, 1, Some(since)) => 100 + 60 * (since / 10 % 3),
            _ => 30,
        };
        let picture = RgbImage::from_fn(128, 48, |x, y| Rgb([grey(x, y) as u8; 3]));
        picture.save(frames.path().join(format!("{number}.png"))).unwrap();
    }
    let (scan, pictures) = counted(frames.path(), EVERYTHING);
    let late = scan.sightings.iter().find(|sighting| sighting.region.x > 64).unwrap();
    let changes = late.reading.observation.changes.iter().filter_map(|change| change.frame);
    assert_eq!(Vec::from_iter(changes.filter(|&frame| frame > 300)), Vec::from_iter((310..900).step_by(10)));
    assert_eq!(pictures, 900);
}

#[test]
fn readings_on_many_threads_stop_at_the_first_damage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clip.mp4");
    // A loop stands in the corner, so that nothing needs following.
    let corner = "geq=lum='if(lt(max(X,Y),32),100+60*mod(floor(N/7),3),p(X,Y))':cb=128:cr=128";
    let options = format!("-v error -f lavfi -i testsrc2=96x64:60:20 -vf {corner} -c:v libx264 -preset veryfast -g 60");
    assert!(std::process::Command::new("ffmpeg").args(options.split(' ')).arg(&path).status().unwrap().success());
    let mut bytes = std::fs::read(&path).unwrap();
    let length = bytes.len();
    bytes[length / 20..length / 16].fill(0);
    std::fs::write(&path, bytes).unwrap();

    let (scan, pictures) = counted(&path, Request { fps: None, region: Some([8, 8, 16, 16].into()), ..EVERYTHING });
    assert!(!scan.damage.is_empty());
    assert!(pictures < 1200 * 5 / 4, "{pictures} pictures were read, of 1200");
}
