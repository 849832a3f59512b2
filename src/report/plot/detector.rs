//! What the detector saw in one recording: the region, each pose, the pose timeline and every hold.

use super::figure::{Axis, Figure, Mark, Panel, Point, Style, Thumbnail};
use super::{set_aside, tracks};
use crate::analysis::findings::{MatchedPose, Pictures, RecordingFindings};
use crate::base::text;
use crate::footage::picture::over_level;
use crate::timing::Change;
use image::{Rgb, RgbImage, RgbaImage, imageops};

const MOST_THUMBNAILS: usize = 32;
/// As many changes as a timeline can show apart.
pub const TIMELINE_CHANGES: usize = 48;
/// Further animations whose poses are shown.
const MOST_OTHERS: usize = 5;
const STILL_HEIGHT: u32 = 240;

pub fn figure(found: &RecordingFindings) -> Option<Figure> {
    let changes = &found.observation.changes;
    if changes.len() < 2 {
        return None;
    }
    let poses = found.pictures.as_ref().map_or(&[][..], |pictures| &pictures.poses);
    let mut subtitle = format!("{}: {}", found.recording.name, text::count(changes.len(), "change"));
    if !poses.is_empty() {
        subtitle += &format!(" between {}", text::count(poses.len(), "pose"));
    }
    if poses.len().max(found.sprite_frames.len()) > MOST_THUMBNAILS {
        subtitle += &format!(", of which the first {MOST_THUMBNAILS} are shown");
    }
    let mut figure = Figure::new(
        if found.pictures.is_some() { "What the detector saw" } else { "What the events show" },
        subtitle + ".",
    );
    figure.legend = set_aside::legend(&[found]);
    figure.pictures = vec![
        found.pictures.iter().map(|pictures| still(pictures, found, tracks::is_followed(found))).collect(),
        thumbnails("pose", poses.iter().cloned()),
        thumbnails("SPR", found.sprite_frames.iter().map(on_grey)),
    ];
    if let Some(pictures) = found.pictures.as_ref().filter(|pictures| !pictures.matched.is_empty()) {
        figure.subtitle += " Each pose is shown beside the art that it matched.";
        figure.pictures.truncate(1);
        figure
            .pictures
            .extend(pictures.matched.iter().take(1 + MOST_OTHERS).map(|(name, poses)| beside_art(name, poses)));
    }
    if tracks::is_followed(found) {
        let others = found.pictures.iter().flat_map(|pictures| &pictures.other_poses).take(MOST_OTHERS);
        figure.pictures.extend(others.map(|(clip, poses)| thumbnails(&format!("{clip}: pose"), poses.iter().cloned())));
        figure.legend.extend(tracks::legend());
        figure.panels.push(tracks::timeline(found));
    }
    figure.panels.extend(timeline(found));
    figure.panels.push(holds(found));
    Some(figure)
}

/// Unless there are tracks on it.
pub fn without_still(mut figure: Figure, found: &RecordingFindings) -> Figure {
    figure.pictures.iter_mut().take(usize::from(!tracks::is_followed(found))).for_each(Vec::clear);
    figure
}

pub fn thumbnails(kind: &str, images: impl Iterator<Item = RgbImage>) -> Vec<Thumbnail> {
    let picture = |(index, image): (usize, RgbImage)| Thumbnail {
        image: reduced(&image, 96),
        caption: format!("{kind} {index}"),
        height: 64,
    };
    images.take(MOST_THUMBNAILS).enumerate().map(picture).collect()
}

fn beside_art(name: &str, poses: &[MatchedPose]) -> Vec<Thumbnail> {
    const HEIGHT: u32 = 96;
    let pair = |(nth, pose): (usize, &MatchedPose)| {
        let art = on_grey(&pose.art);
        let width = (HEIGHT * art.width() / art.height().max(1)).clamp(1, 2 * HEIGHT);
        let mut image = RgbImage::from_pixel(2 * width + 2, HEIGHT, Rgb([255; 3]));
        for (left, side) in [(0, &pose.seen), (width + 2, &art)].into_iter().filter(|side| !side.1.is_empty()) {
            imageops::replace(
                &mut image,
                &imageops::resize(side, width, HEIGHT, imageops::FilterType::Triangle),
                left.into(),
                0,
            );
        }
        let name = if nth == 0 { format!("{}: ", text::shortened(name, 22)) } else { String::new() };
        Thumbnail { image, caption: format!("{name}frame {}", pose.frame + 1), height: 64 }
    };
    poses.iter().take(MOST_THUMBNAILS / 2).enumerate().map(pair).collect()
}

/// No higher than `height`, nor wider than three times that.
fn reduced(image: &RgbImage, height: u32) -> RgbImage {
    let excess = f64::from(image.height()).max(f64::from(image.width()) / 3.0) / f64::from(height);
    let [width, height] = [image.width(), image.height()].map(|side| ((f64::from(side) / excess) as u32).max(1));
    if excess > 1.0 { imageops::thumbnail(image, width, height) } else { image.clone() }
}

fn on_grey(sprite: &RgbaImage) -> RgbImage {
    over_level(sprite, 0xd0)
}

pub fn frame_with_subject(pictures: &Pictures, found: &RecordingFindings) -> Thumbnail {
    Thumbnail { caption: "what was measured".into(), height: STILL_HEIGHT / 2, ..still(pictures, found, false) }
}

/// The outline is black and yellow, so that it shows on any scene.
fn still(pictures: &Pictures, found: &RecordingFindings, with_tracks: bool) -> Thumbnail {
    let mut image = reduced(&pictures.still, STILL_HEIGHT * 3 / 2);
    let (region, scale) = (found.subject().region, f64::from(image.width()) / f64::from(pictures.size[0].max(1)));
    if with_tracks {
        tracks::draw(&mut image, found, scale);
    }
    if let Some(region) = region {
        let [left, top, right, bottom] =
            [region.x, region.y, region.right(), region.bottom()].map(|edge| (f64::from(edge) * scale) as i64);
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            let (x, y) = (i64::from(x), i64::from(y));
            match (left - x).max(x - right).max(top - y).max(y - bottom) {
                1 | 2 => *pixel = Rgb([0xff, 0xd4, 0x00]),
                0 | 3 => *pixel = Rgb([0, 0, 0]),
                _ => {}
            }
        }
    }
    Thumbnail {
        image,
        caption: match region {
            _ if tracks::is_followed(found) => "The first picture, and each path across the screen".to_owned(),
            region => region.map_or_else(String::new, |region| format!("--region {region}")),
        },
        height: STILL_HEIGHT,
    }
}

/// Each change's time in seconds, and its pose.
pub fn pose_points(changes: &[Change]) -> Vec<Point> {
    changes.iter().filter_map(|change| Some((change.time.seconds(), f64::from(change.pose?)))).collect()
}

/// Labels whole poses only.
pub fn pose_axis(points: &[Point]) -> Axis {
    let last = points.iter().map(|point| point.1).fold(1.0, f64::max);
    if last < 8.0 {
        Axis::lanes("Pose", (0..=last as u32).map(|pose| pose.to_string()))
    } else {
        Axis::around("Pose", [0.0, last])
    }
}

fn timeline(found: &RecordingFindings) -> Option<Panel> {
    let all = &found.observation.changes;
    // Where several of one character are in view, their stretches overlap.
    let changes = all.chunk_by(|a, b| a.time < b.time).next()?;
    let points = pose_points(&changes[..changes.len().min(TIMELINE_CHANGES)]);
    let x = Axis::around("Time in the recording (s)", [points.first()?.0, points.last()?.0]);
    let mut panel = Panel::new(120, x, pose_axis(&points));
    panel.heading = if all.len() > points.len() {
        format!("The first {} changes", points.len())
    } else {
        "Every change".to_owned()
    };
    panel.marks.extend(set_aside::spans(found));
    panel.marks.extend([Mark::Steps(points.clone(), Style::nth(0)), set_aside::rings(found, &points)]);
    Some(panel)
}

fn holds(found: &RecordingFindings) -> Panel {
    let changes = &found.observation.changes;
    let is_followed = tracks::is_followed(found);
    let within_runs = changes
        .windows(2)
        .filter(|pair| pair[0].run == pair[1].run && (pair[1].step == pair[0].step + 1 || !is_followed));
    let points: Vec<Point> =
        within_runs.map(|pair| (pair[1].time.seconds(), (pair[1].time - pair[0].time) / found.frame)).collect();
    let x = Axis::around("Time in the recording (s)", changes.iter().map(|change| change.time.seconds()));
    let y = Axis::around(
        "Frames since the last change",
        points.iter().flat_map(|point| [(point.1 - 1.5).max(0.0), point.1 + 1.5]),
    );
    let mut panel = Panel { heading: "Every hold".to_owned(), ..Panel::new(110, x, y) };
    panel.marks.extend(set_aside::spans(found));
    panel.marks.extend([set_aside::rings(found, &points), Mark::Points(points, Style::nth(0))]);
    panel
}
