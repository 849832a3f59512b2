//! A folder of numbered images: a picture's time is its number over the frame rate.

use super::excerpt::{Excerpt, Visitor};
use super::limits::{MAX_PIXELS, check_count, check_size};
use super::picture::{Planar, over_grey};
use super::timeline::{ClockDoubt, Stamp, Timeline};
use crate::base::{Error, Rate, Result, median};
use image::{DynamicImage, ImageDecoder, ImageReader, RgbImage, imageops};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::{Path, PathBuf};

pub struct Folder {
    files: Vec<(u64, PathBuf)>,
    pub rate: Rate,
    pub size: [u32; 2],
}

/// The folder's largest series of images, in order. Images named another way are strays.
pub fn numbered(folder: &Path) -> Result<Vec<(u64, PathBuf)>> {
    let mut series: BTreeMap<String, Vec<(Vec<u64>, PathBuf)>> = BTreeMap::new();
    for entry in folder.read_dir().map_err(|error| Error::reading(folder, &error))? {
        let path = entry.map_err(|error| Error::reading(folder, &error))?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_image = [".png", ".jpg", ".jpeg", ".bmp"].iter().any(|ending| name.ends_with(ending));
        let numbers: Vec<u64> =
            name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
        if is_image && !name.starts_with('.') && !numbers.is_empty() && path.is_file() {
            series.entry(name.replace(|c: char| c.is_ascii_digit(), "")).or_default().push((numbers, path));
        }
    }
    let fail = |cause: String, remedy: &str| Err(Error::bad_input(cause, remedy).in_file(folder));
    let mut series: Vec<_> = series.into_values().collect();
    series.sort_by_key(Vec::len);
    let Some(mut files) = series.pop() else {
        return fail("it holds no numbered images".into(), "name them like frame_001.png (PNG, JPEG or BMP)");
    };
    files.sort();
    if let Some((_, other)) =
        series.last().filter(|other| other.len() * 2 > files.len()).and_then(|other| other.iter().min())
    {
        let cause = format!("it holds two series of images, {} and {}", files[0].1.display(), other.display());
        return fail(cause, "keep one series in a folder");
    }
    // The frame number is the one that tells the most files apart, as in take2_0017_60fps.png.
    let distinct =
        |place: &usize| files.iter().map(|file| file.0.get(*place)).collect::<std::collections::BTreeSet<_>>().len();
    let place = (0..files[0].0.len()).max_by_key(distinct).unwrap_or(0);
    let mut files: Vec<_> =
        files.into_iter().filter_map(|(numbers, path)| Some((*numbers.get(place)?, path))).collect();
    files.sort();
    if let Some(pair) = files.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        let cause = format!("{} and {} have the same number", pair[0].1.display(), pair[1].1.display());
        return fail(cause, "keep one series in a folder, with one number that counts the frames");
    }
    Ok(files)
}

impl Folder {
    pub fn open(folder: &Path, fps: Option<Rate>) -> Result<Self> {
        let files = numbered(folder)?;
        let rate = fps
            .ok_or_else(|| Error::bad_option("images carry no timestamps", "give the capture rate, as in --fps 60"))?;
        Ok(Self { size: decode(&files[0].1)?.dimensions().into(), files, rate })
    }

    pub fn read(&self, excerpt: Excerpt, visit: &mut Visitor) -> Result<Timeline> {
        let timed =
            self.files.iter().map(|(number, path)| (self.rate.frame() * (number - self.files[0].0) as f64, path));
        let wanted: Vec<_> = timed
            .filter(|(time, _)| {
                excerpt.from.is_none_or(|from| *time >= from) && excerpt.to.is_none_or(|to| *time <= to)
            })
            .collect();
        check_count(wanted.len() as f64)?;
        let mut timeline = Timeline::default();
        for batch in wanted.chunks(2 * rayon::current_num_threads()) {
            let pictures: Vec<_> = batch.par_iter().map(|(_, path)| self.picture(path)).collect();
            for (&(time, _), picture) in batch.iter().zip(pictures) {
                let stamp = Stamp { time, key: false, damaged: false, resized: false };
                match picture {
                    Ok(picture) => {
                        timeline.push(stamp)?;
                        visit(&picture.picture(), stamp, timeline.stamps.len() as f64 / wanted.len() as f64)?;
                    }
                    Err(error) if timeline.warnings.len() < 5 => {
                        timeline.warnings.push(format!("The image at {:.1} s was left out: {error}.", time.seconds()));
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(timeline)
    }

    pub fn doubt(&self) -> Option<ClockDoubt> {
        /// A clock in milliseconds moves on at least this far from one picture to the next.
        const CLOCK_STEP: f64 = 4.0;
        let step = median(self.files.windows(2).map(|pair| (pair[1].0 - pair[0].0) as f64))
            .filter(|&step| step >= CLOCK_STEP)?;
        let why = format!(
            "The images' numbers go up by about {step} at a time, so they may be times and not frames. If they are milliseconds, give --fps 1000."
        );
        (self.rate.fps() < 1000.0).then_some(ClockDoubt { why, factor: None, range: None })
    }

    fn picture(&self, path: &Path) -> Result<Planar> {
        let ([width, height], mut rgb) = (self.size, decode(path)?);
        if rgb.dimensions() != (width, height) {
            rgb = imageops::resize(&rgb, width, height, imageops::FilterType::Triangle);
        }
        Ok(Planar::from_rgb(&rgb))
    }
}

fn decode(path: &Path) -> Result<RgbImage> {
    let unreadable = |error: image::ImageError| {
        Error::bad_input(format!("it is not an image that can be read ({error})"), "export it again, or remove it")
            .in_file(path)
    };
    let reader = ImageReader::new(BufReader::new(crate::base::input::open(path)?)).with_guessed_format();
    let mut reader = reader.map_err(|error| Error::reading(path, &error))?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * 8);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(unreadable)?;
    check_size(decoder.dimensions().into()).map_err(|error| error.in_file(path))?;
    let image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    Ok(if image.color().has_alpha() { over_grey(&image.into_rgba8()) } else { image.into_rgb8() })
}
