//! Decodes a video in parts at once, each from a keyframe, where only a small area of its pictures is wanted.
//!
//! A decoder's own threads wait on each other's pictures. Separate decoders do not, but what they
//! have decoded must be kept until its turn, which is too much for whole pictures.

use super::blanks::is_black;
use super::excerpt::{Excerpt, Visitor};
use super::frames::Frames;
use super::picture::Planar;
use super::timeline::{Stamp, Timeline};
use super::video::{Keyframe, Video, decoders};
use crate::base::{Error, Region, Result};
use std::sync::mpsc;

/// A part has at least so many pictures. Each decoder keeps up to two parts, and all of those take at most so many bytes.
const LEAST_PICTURES: f64 = 240.0;
const MOST_BYTES: usize = 64 << 20;

/// The area of each picture with whether all of that picture is black, and the part's own timeline.
type Decoded = (Vec<(Planar, bool)>, Timeline);

/// Where each part but the first starts. `None` where that would not pay, or would take too much memory.
pub fn starts(video: &Video, excerpt: Excerpt, area: Region) -> Option<Vec<Keyframe>> {
    let (length, least) = (video.seekable_length?, video.declared_frame * LEAST_PICTURES);
    let (mut last, end) = (excerpt.from.unwrap_or_default(), excerpt.to.filter(|&to| to < length).unwrap_or(length));
    let longest =
        video.declared_frame * (MOST_BYTES / (2 * decoders() * Planar::byte_count([area.width, area.height]))) as f64;
    let due = std::iter::successors(Some(last + least), |&time| Some(time + least * 0.125));
    let mut starts = Vec::new();
    for start in video.keyframes(due.take_while(|&time| time < end))? {
        (start.seek - last <= longest).then_some(())?;
        if start.time - last >= least && start.time < end {
            last = start.time;
            starts.push(start);
        }
    }
    (!starts.is_empty() && end - last <= longest).then_some(starts)
}

/// Pictures of the first part come whole. In the others, all but `area` is flat: black if it was, and otherwise grey.
///
/// It fails on whatever one reading might take otherwise: damage, a change of size, or parts that do not meet.
pub fn read(
    video: &Video,
    excerpt: Excerpt,
    starts: &[Keyframe],
    area: Region,
    visit: &mut Visitor,
) -> Result<Timeline> {
    let area = area.on_even_pixels();
    let (from, end) = (excerpt.from.unwrap_or_default(), excerpt.to.or(video.seekable_length).unwrap_or_default());
    let share = |stamp: Stamp| (stamp.time - from) / (end - from);
    // Each part ends on the keyframe that the next starts with.
    let decode = |frames: &mut Frames, nth: usize| -> Result<Decoded> {
        let (to, mut pictures) = (starts.get(nth + 1).map(|next| next.time).or(excerpt.to), Vec::new());
        let timeline = video.read_from(
            frames,
            Excerpt { from: Some(starts[nth].time), to },
            Some(starts[nth].seek),
            &mut |picture, _, _| {
                pictures.push((picture.crop(area, 1), is_black(picture)));
                Ok(())
            },
        )?;
        Ok((pictures, timeline))
    };
    std::thread::scope(|threads| {
        let worker = |first: usize| {
            let (sender, receiver) = mpsc::sync_channel(1);
            threads.spawn(move || {
                let mut frames = video.frames(1).ok()?;
                (first..starts.len()).step_by(decoders()).try_for_each(|nth| sender.send(decode(&mut frames, nth)).ok())
            });
            receiver
        };
        let workers = Vec::from_iter((0..decoders().min(starts.len())).map(worker));
        let first = Excerpt { to: Some(starts[0].time), ..excerpt };
        let mut whole =
            video.read_from(&mut video.frames(1)?, first, video.seek_for(first), &mut |picture, stamp, _| {
                visit(picture, stamp, share(stamp))
            })?;
        let mut grounds = [128, 16].map(|luma| Planar::flat(video.size, luma));
        for worker in workers.iter().cycle().take(starts.len()) {
            let astray = || Error::internal("the parts of a reading do not meet");
            let (pictures, part) = worker.recv().map_err(|_| astray())??;
            let is_sound = part.stamps.iter().all(|stamp| !stamp.damaged && !stamp.resized);
            let meets = whole.stamps.last().zip(part.stamps.first()).is_some_and(|(a, b)| a.time == b.time);
            if !(is_sound && meets && whole.warnings.is_empty()) {
                return Err(astray());
            }
            for ((picture, is_black), stamp) in pictures.into_iter().zip(part.stamps).skip(1) {
                let ground = &mut grounds[usize::from(is_black)];
                ground.paint(area, &picture);
                whole.push(stamp)?;
                visit(&ground.picture(), stamp, share(stamp))?;
            }
            whole.warnings = part.warnings;
        }
        Ok(video.with_rounding(whole))
    })
}

#[cfg(test)]
mod tests {
    use super::super::excerpt::Threads;
    use super::*;
    use crate::base::Millis;

    const AREA: Region = Region { x: 13, y: 7, width: 31, height: 20 };

    /// Of 20 s, with one black picture on a keyframe and a keyframe every 100.
    fn film(folder: &tempfile::TempDir, name: &str, options: &str) -> std::path::PathBuf {
        let source = "testsrc2=96x64:60:20,drawbox=c=black:t=fill:enable='eq(n,600)'";
        let words =
            format!("-v error -f lavfi -i {source} -c:v libx264 -preset veryfast -g 100 -sc_threshold 0 {options}");
        let path = folder.path().join(name);
        assert!(
            std::process::Command::new("ffmpeg").args(words.split_whitespace()).arg(&path).status().unwrap().success()
        );
        path
    }

    fn seen(read: impl FnOnce(&mut Visitor) -> Result<Timeline>) -> Vec<(Millis, bool, bool, Planar)> {
        let mut all = Vec::new();
        let timeline = read(&mut |picture, stamp, _| {
            all.push((stamp.time, stamp.key, is_black(picture), picture.crop(AREA, 1)));
            Ok(())
        });
        assert!(timeline.unwrap().stamps.iter().map(|stamp| stamp.time).eq(all.iter().map(|each| each.0)));
        all
    }

    #[test]
    fn parts_give_each_picture_s_area_time_and_kind_just_as_one_reading_does() {
        let folder = tempfile::tempdir().unwrap();
        for (name, options) in [("closed.mp4", ""), ("open.mp4", "-x264-params open-gop=1"), ("closed.mkv", "")] {
            let path = film(&folder, name, options);
            let video = Video::open(&path, None).unwrap();
            for (from, to) in [(None, None), (Some(Millis(1234.0)), Some(Millis(17_777.0)))] {
                let excerpt = Excerpt { from, to };
                let starts = starts(&video, excerpt, AREA).unwrap();
                let whole = seen(|visit| video.read(excerpt, Threads::One, visit));
                assert!(starts.len() >= 2 && whole.iter().filter(|each| each.2).count() == 1);
                assert!(seen(|visit| read(&video, excerpt, &starts, AREA, visit)) == whole, "{name} from {from:?}");
            }
        }
    }

    #[test]
    fn parts_that_do_not_meet_are_refused_and_so_is_one_too_long_to_keep() {
        let (folder, excerpt) = (tempfile::tempdir().unwrap(), Excerpt { from: None, to: None });
        let path = film(&folder, "closed.mp4", "");
        let video = Video::open(&path, None).unwrap();
        let mut cut = starts(&video, excerpt, AREA).unwrap();
        cut[1].seek = cut[1].seek + Millis(2000.0);
        assert!(read(&video, excerpt, &cut, AREA, &mut |_, _, _| Ok(())).is_err());
        assert!(starts(&video, excerpt, Region::whole([640, 360])).is_none());
    }
}
