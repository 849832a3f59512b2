//! Turns scenes into files, by way of the `ffmpeg` program.

use super::scene::Scene;
use image::RgbImage;
use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// As a screen recorder would write it: lossy, with B-frames, and a keyframe every 100 pictures.
pub const H264: &str = "-c:v libx264 -preset veryfast -crf 23 -bf 3 -g 100 -pix_fmt yuv420p -threads 1";

/// Writes `scene` to `file`, whose extension picks the container. `options` are FFmpeg's, with spaces between.
///
/// Many tests want the same clip, so each is rendered once and kept among the build's files.
pub fn encode(scene: &Scene, file: &Path, options: &str) {
    if file.to_string_lossy().contains('%') && options.contains("segment") {
        return render(scene, file, options);
    }
    let drawn_by =
        [include_str!("art.rs"), include_str!("chain.rs"), include_str!("scene.rs"), include_str!("encode.rs")];
    let key = blake3::hash(format!("{drawn_by:?} {scene:?} {options}").as_bytes()).to_hex();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("clips");
    let kept = folder.join(key.as_str()).with_extension(file.extension().unwrap_or_default());
    if !kept.exists() {
        std::fs::create_dir_all(&folder).unwrap();
        let scratch = tempfile::tempdir_in(&folder).unwrap();
        let fresh = scratch.path().join(kept.file_name().unwrap());
        render(scene, &fresh, options);
        std::fs::rename(fresh, &kept).unwrap();
    }
    std::fs::copy(kept, file).unwrap();
}

fn render(scene: &Scene, file: &Path, options: &str) {
    let mut command = from_a_pipe(scene.size, scene.recorder.fps);

    // A pipe carries no timestamps, so a missing picture is sent as a filler and then cut out.
    let numbers: Vec<usize> = scene.shots().iter().map(|shot| shot.number).collect();
    let gaps = numbers.windows(2).filter(|pair| pair[1] > pair[0] + 1);
    let gaps: Vec<String> = gaps.map(|pair| format!("between(n,{},{})", pair[0] + 1, pair[1] - 1)).collect();
    if !gaps.is_empty() {
        command.args(["-vf", &format!("select='not({})'", gaps.join("+")), "-fps_mode", "passthrough"]);
    }

    let mut child = start(command.args(options.split_whitespace()).arg(file).stdin(Stdio::piped()));
    let mut pipe = child.stdin.take().unwrap();
    let mut sent = 0;
    scene.draw(|number, picture| {
        while sent <= number {
            // If FFmpeg has stopped, its own message says why.
            let _ = pipe.write_all(picture);
            sent += 1;
        }
    });
    drop(pipe);
    finish(child);
}

/// Writes `seconds` of what `draw` gives for each time, in seconds.
pub fn film(file: &Path, fps: f64, seconds: f64, options: &str, draw: impl Fn(f64) -> RgbImage) {
    let mut command = from_a_pipe(draw(0.0).dimensions().into(), fps);
    let mut child = start(command.args(options.split_whitespace()).arg(file).stdin(Stdio::piped()));
    let mut pipe = child.stdin.take().unwrap();
    for number in 0..(seconds * fps) as u32 {
        let _ = pipe.write_all(&draw(f64::from(number) / fps));
    }
    drop(pipe);
    finish(child);
}

fn from_a_pipe([width, height]: [u32; 2], fps: f64) -> Command {
    let mut command = ffmpeg();
    command.args(["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", &format!("{width}x{height}")]);
    command.args(["-framerate", &fps.to_string(), "-i", "-"]);
    command
}

/// Runs FFmpeg on files: each input after its own options, then the output after its options.
pub fn convert(inputs: &[(&str, &dyn AsRef<OsStr>)], options: &str, output: &Path) {
    let mut command = ffmpeg();
    for (options, input) in inputs {
        command.args(options.split_whitespace()).arg("-i").arg(input);
    }
    finish(start(command.args(options.split_whitespace()).arg(output).stdin(Stdio::null())));
}

/// Writes each picture into `folder`, under the name that `name` gives its number.
pub fn write_images(scene: &Scene, folder: &Path, name: impl Fn(usize) -> String) {
    std::fs::create_dir_all(folder).unwrap();
    scene.draw(|number, picture| picture.save(folder.join(name(number))).unwrap());
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-y", "-loglevel", "error", "-filter_threads", "1"]).stderr(Stdio::piped());
    command
}

fn start(command: &mut Command) -> Child {
    command.spawn().expect("test clips are made with the ffmpeg program; install it")
}

fn finish(child: Child) {
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "ffmpeg failed: {}", String::from_utf8_lossy(&output.stderr));
}
