//! Opens a video file, and only that file, and reads the packets of its picture stream.

use super::cadence::{Cadence, Medium, NO_DELAY, OPENING};
use super::limits::{MAX_PIXELS, check_size};
use super::orientation::Orientation;
use super::{joins, pixel_shape, steam};
use crate::base::{Error, ErrorKind, Millis, Rate, Result, input, values};
use ffmpeg_next::codec::packet::side_data;
use ffmpeg_next::format::context::{Input, StreamIo};
use ffmpeg_next::format::stream::{Disposition, Stream};
use ffmpeg_next::{self as ffmpeg, Dictionary, Packet, codec, decoder, log, media};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const ACCEPTED: &str = "give an MP4, MOV, MKV, WebM, AVI, FLV, TS, GIF, APNG or animated WebP recording";
/// A demuxer that fails this often in a row has nothing more to give.
const MAX_READ_FAILURES: u32 = 1000;
/// More bytes than this between two of Matroska's packets are no headers.
const MAX_FRAMING: usize = 256;

/// The opening of a file that is hardly compressed is cut short at this many bytes.
const OPENING_BYTES: usize = 128 << 20;
/// Where two segments of a transport stream meet, the mark of damage falls at most this many packets before the second.
const JOIN_REACH: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Sound,
    /// Marked as corrupt, though all that shows is that a new segment follows.
    AtJoin,
    /// Corrupt, or after something unreadable.
    Faulty,
}

pub struct Container {
    path: PathBuf,
    input: Input,
    index: usize,
    /// The latest time that a packet of any stream has reached, in seconds.
    reached: f64,
    /// Where in the file the last packet of any stream ended.
    read_to: Option<usize>,
    /// Packets read ahead, each with whether anything unreadable came before it.
    ahead: VecDeque<(Packet, bool)>,
    /// When the last packet handed on is to be decoded.
    decoded: Option<i64>,
}

impl Container {
    pub fn open(path: &Path) -> Result<Self> {
        let stream = match path.is_dir() {
            true => StreamIo::from_read_seek(steam::Joined::open(path)?),
            false => StreamIo::from_read_seek(input::open(path)?),
        };
        ffmpeg::init().map_err(|error| {
            Error::new(ErrorKind::Internal, format!("FFmpeg does not start ({error})"), "reinstall it")
        })?;

        let mut options = Dictionary::new();
        // Playlists and concat lists name other files and URLs. No protocol is called "none".
        options.set("format_whitelist", "mov,matroska,avi,flv,mpegts,gif,apng,h264,hevc");
        options.set("protocol_whitelist", "none");
        // No decoder is called "none" either: opening would otherwise decode a picture of any size, unchecked.
        options.set("codec_whitelist", "none");
        // Or a GIF's 10 ms delays are read as 100 ms, and so are those of 0.
        options.set("min_delay", "1");
        options.set("default_delay", &NO_DELAY.to_string());
        let input = stream
            .and_then(|stream| hushed(|| ffmpeg::format::input_from_stream(stream, None, Some(options))))
            .map_err(|_| Error::bad_input("it is not a video that can be read, or its index is missing", ACCEPTED))?;
        let is_film = |stream: &Stream| {
            stream.parameters().medium() == media::Type::Video
                && !stream.disposition().contains(Disposition::ATTACHED_PIC)
        };
        // Matroska can carry cover art as an ordinary track of one picture, ahead of the film.
        let is_still = |stream: &Stream| {
            stream.frames() == 1 || matches!(stream.parameters().id(), codec::Id::MJPEG | codec::Id::PNG)
        };
        let film = input.streams().filter(is_film).min_by_key(is_still);
        let index = film.ok_or_else(|| Error::bad_input("it has no video stream", ACCEPTED))?.index();
        Ok(Self {
            path: path.to_owned(),
            input,
            index,
            reached: 0.0,
            read_to: None,
            ahead: VecDeque::new(),
            decoded: None,
        })
    }

    fn stream(&self) -> Stream<'_> {
        self.input.stream(self.index).expect("streams are never removed")
    }

    pub fn decoder(&self, threads: usize) -> Result<decoder::Video> {
        let parameters = self.stream().parameters();
        let id = parameters.id();
        let mut options = Dictionary::new();
        options.set("threads", &threads.to_string());
        options.set("max_pixels", &MAX_PIXELS.to_string());
        // Damage is reported in tickfit's own words. This puts one decoder's messages below every level of the log.
        options.set("log_level_offset", "64");
        // FFmpeg's own decoders pass over the alpha channel that WebM keeps beside the picture.
        let name = match (id, self.stream().metadata().get("alpha_mode")) {
            (codec::Id::VP8, Some("1")) => "libvpx",
            (codec::Id::VP9, Some("1")) => "libvpx-vp9",
            _ => "",
        };
        let codec = decoder::find_by_name(name).or_else(|| decoder::find(id));
        let decoder = codec::Context::from_parameters(parameters)
            .and_then(|context| context.decoder().open_as_with(codec, options))
            .and_then(decoder::Opened::video)
            .map_err(|error| undecodable(&format!("{}: {error}", id.name())))?;
        check_size([decoder.width(), decoder.height()])?;
        Ok(decoder)
    }

    pub fn orientation(&self) -> Orientation {
        let stream = self.stream();
        let matrix = stream.side_data().find(|data| data.kind() == side_data::Type::DisplayMatrix);
        matrix.map_or(Orientation::NONE, |matrix| Orientation::from_matrix(matrix.data()))
    }

    /// A pixel's width over its height, if the container says. Its word counts before the codec's.
    pub fn pixel_shape(&self) -> Option<f64> {
        if self.is("mov") {
            pixel_shape::in_mp4(&self.path, self.index)
        } else {
            self.is("matroska").then(|| pixel_shape::in_matroska(&self.path, self.index))?
        }
    }

    /// The length of one unit of the stream's timestamps.
    pub fn unit(&self) -> Millis {
        Millis(f64::from(self.stream().time_base()) * 1000.0)
    }

    pub fn declared_frame(&self) -> Millis {
        let rates = [self.stream().rate(), self.stream().avg_frame_rate()].map(f64::from);
        rates
            .into_iter()
            .find(|fps| (1.0..1000.0).contains(fps))
            .map_or(Rate::SIXTY.frame(), |fps| Millis(1000.0 / fps))
    }

    /// Android keeps the true rate of a slow motion or a time lapse in a tag.
    pub fn slow_motion_rate(&self) -> Option<Rate> {
        /// A phone's ordinary video may fall this far short of the rate that it aimed at.
        const USUAL: f64 = 1.5;
        let rate = values::rate_near(self.input.metadata().get("com.android.capture.fps")?.parse().ok()?)?;
        ((self.declared_frame() / rate.frame()).ln().abs() > USUAL.ln()).then_some(rate)
    }

    pub fn declared_length(&self) -> Option<Millis> {
        (self.input.duration() > 0).then(|| Millis(self.input.duration() as f64 / 1000.0))
    }

    /// How many pictures the header says that there are, or 0.
    pub fn declared_count(&self) -> f64 {
        let stream = self.stream();
        // Matroska declares only when it ends, and a rate.
        let length = self.declared_length().filter(|_| self.is("matroska")).unwrap_or_default();
        let by_rate =
            (length - self.unit() * stream.start_time().max(0) as f64).seconds() * f64::from(stream.avg_frame_rate());
        if stream.frames() > 0 { stream.frames() as f64 } else { by_rate.max(0.0) }
    }

    /// This reads the first pictures.
    pub fn cadence(mut self) -> Cadence {
        let (mut times, mut bytes, mut last) = (Vec::new(), 0, None);
        let is_timed = !self.is_bare();
        for (nth, (packet, _)) in std::iter::from_fn(|| self.next_packet().filter(|_| is_timed)).enumerate() {
            times.extend(packet.pts());
            bytes += packet.size();
            last = Some(packet.duration()).filter(|_| nth < OPENING && bytes < OPENING_BYTES);
            if last.is_none() {
                break;
            }
        }
        times.sort_unstable();
        let gaps = times.windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect();
        Cadence { medium: self.medium(), gaps, unit: self.unit(), last }
    }

    pub fn medium(&self) -> Medium {
        match self.input.format().name() {
            "gif" => Medium::Gif,
            "apng" => Medium::Animation,
            _ => Medium::Film,
        }
    }

    /// Whether it is a codec's stream with no container round it, and so with no times.
    pub fn is_bare(&self) -> bool {
        self.is("h264") || self.is("hevc")
    }

    /// Whether every picture has a timestamp of its own, finely counted, and an index leads to keyframes.
    pub fn seeks_exactly(&self) -> bool {
        (self.is("mov") || self.is("matroska")) && self.unit().0 <= 1.0
    }

    /// How much of the declared length no stream has reached.
    pub fn unread(&self) -> Millis {
        self.declared_length().map_or(Millis(0.0), |length| length - Millis(self.reached * 1000.0))
    }

    /// Moves to a keyframe at or before `time`, on the stream's own clock, if the container can.
    pub fn seek(&mut self, time: Millis) {
        let micros = (time.0 * 1000.0) as i64;
        // A container that cannot seek stays at its start, which is slower and as correct.
        let _ = self.input.seek(micros, ..micros);
        (self.read_to, self.decoded) = (None, None);
        self.ahead.clear();
    }

    /// The next packet of the picture stream.
    pub fn next_packet(&mut self) -> Option<(Packet, Condition)> {
        let (packet, skipped) = self.ahead.pop_front().or_else(|| self.read_packet())?;
        let condition = match (skipped, packet.is_corrupt()) {
            (false, false) => Condition::Sound,
            (false, true) if self.ends_a_segment(&packet) => Condition::AtJoin,
            _ => Condition::Faulty,
        };
        self.decoded = packet.dts();
        Some((packet, condition))
    }

    /// Each segment of a transport stream counts its packets afresh, which FFmpeg takes for a loss just before it. At a
    /// join the count breaks just where a keyframe starts, and every picture up to that is there.
    fn ends_a_segment(&mut self, marked: &Packet) -> bool {
        if !self.is("mpegts") {
            return false;
        }
        while self.ahead.len() < JOIN_REACH
            && let Some(next) = self.read_packet()
        {
            self.ahead.push_back(next);
        }
        let Some(key) = self.ahead.iter().position(|(packet, _)| packet.is_key()) else { return false };
        let position = usize::try_from(self.ahead[key].0.position()).ok();
        let coming = self.ahead.iter().take(key + 1).map(|(packet, _)| packet.dts());
        let times = Vec::from_iter([self.decoded, marked.dts()].into_iter().chain(coming));
        let frames =
            |pair: &[Option<i64>]| Some(self.unit() * pair[1]?.saturating_sub(pair[0]?) as f64 / self.declared_frame());
        times.windows(2).all(|pair| frames(pair).is_some_and(|frames| frames.round() == 1.0))
            && position.and_then(|position| joins::count_breaks_at(&self.path, position)) == Some(true)
    }

    fn read_packet(&mut self) -> Option<(Packet, bool)> {
        let mut failures = 0;
        while failures < MAX_READ_FAILURES {
            let mut packet = Packet::empty();
            match packet.read(&mut self.input) {
                Err(ffmpeg::Error::Eof) => return None,
                Err(_) => failures += 1,
                Ok(()) => {
                    failures += u32::from(self.follows_a_hole(&packet));
                    if packet.stream() == self.index && packet.size() > 0 {
                        return Some((packet, failures > 0));
                    }
                }
            }
        }
        None
    }

    /// Notes how far `packet` reaches. Matroska passes over what it cannot read without a word, which shows only as
    /// bytes and time that no packet accounts for.
    fn follows_a_hole(&mut self, packet: &Packet) -> bool {
        let before = self.reached;
        if let (Some(stream), Some(time)) = (self.input.stream(packet.stream()), packet.pts().or(packet.dts())) {
            let end = time.saturating_add(packet.duration()) as f64 * f64::from(stream.time_base());
            self.reached = before.max(end);
        }
        let Ok(start) = usize::try_from(packet.position()) else { return false };
        let size = packet.size() + packet.side_data().map(|extra| extra.data().len()).sum::<usize>();
        let unread = self.read_to.map_or(0, |end| start.saturating_sub(end));
        // Packets that are laced into one block all have its position.
        self.read_to = Some(self.read_to.unwrap_or(0).max(start) + size);
        self.is("matroska") && unread > MAX_FRAMING && self.reached - before > 0.05
    }

    fn is(&self, format: &str) -> bool {
        self.input.format().name().starts_with(format)
    }
}

/// FFmpeg logs an error for each decoder that `Container::open` refuses it, and has no log for one file alone. So the
/// process's log is turned down for that moment, and put back.
fn hushed<T>(open: impl FnOnce() -> T) -> T {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let Ok(level) = log::get_level() else { return open() };
    log::set_level(log::Level::Quiet);
    let opened = open();
    log::set_level(level);
    opened
}

pub fn undecodable(detail: &str) -> Error {
    Error::bad_input(
        format!("its video cannot be decoded ({detail})"),
        "it may be damaged or larger than 8K (the limit is 8192 x 5120 pixels): export it again as H.264",
    )
}
