//! Containers and codecs.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::chain::{Game, Recorder, Upset};
use crate::support::encode::{H264, convert, encode};
use crate::support::scene::{Scene, Sprite};
use serde_json::Value;

#[track_caller]
fn reads(scene: &Scene, file: &str, options: &str) {
    let desk = Desk::new();
    encode(scene, &desk.path(file), &format!("{options} -threads 1"));
    assert_quiet(&desk.measures(file, scene, CLEAN));
}

#[track_caller]
fn assert_quiet(result: &Value) {
    let warnings = &result["recordings"][0]["warnings"];
    assert!(list(warnings).is_empty(), "a sound file drew warnings: {warnings}");
}

/// A test for each file name and its encoder's options.
macro_rules! formats {
    ($($test:ident: $file:literal, $options:expr;)*) => {
        $(#[test]
        fn $test() {
            reads(&plain_scene(), $file, &$options);
        })*
    };
}

formats! {
    h264_in_mov_is_read: "clip.mov", H264;
    h264_in_matroska_is_read: "clip.mkv", H264;
    h264_in_avi_is_read: "clip.avi", H264;
    h264_in_flv_is_read: "clip.flv", H264;
    h264_in_mpeg_ts_is_read: "clip.ts", H264;
    fragmented_mp4_is_read: "clip.mp4", format!("{H264} -movflags frag_keyframe+empty_moov");
    interlaced_h264_is_read: "clip.mp4", format!("{H264} -flags +ildct+ilme -x264-params tff=1");
    full_range_444_is_read: "clip.mp4", format!("{H264} -pix_fmt yuvj444p");
    grey_is_read: "clip.mkv", "-c:v ffv1 -pix_fmt gray";
    rgb_h264_is_read: "clip.mkv", "-c:v libx264rgb -preset veryfast -crf 20";
    ten_bit_hevc_is_read: "clip.mp4",
        "-c:v libx265 -preset ultrafast -crf 24 -pix_fmt yuv420p10le -x265-params log-level=error:pools=none";
    vp9_in_webm_is_read: "clip.webm", "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 32 -b:v 0 -pix_fmt yuv420p";
    av1_is_read: "clip.mkv", "-c:v libaom-av1 -usage realtime -cpu-used 8 -crf 32 -pix_fmt yuv420p";
    motion_jpeg_is_read: "clip.avi", "-c:v mjpeg -q:v 5";
    lossless_rgb_is_read: "clip.avi", "-c:v utvideo -pix_fmt gbrp";
    raw_rgb_is_read: "clip.avi", "-c:v rawvideo -pix_fmt bgr24";
    bottom_up_raw_rgb_is_read: "clip.avi", "-vf vflip -c:v rawvideo -pix_fmt bgr24 -flipped_raw_rgb 1";
}

/// GIF counts in hundredths of a second, so only some rates are exact.
fn scene_at(fps: f64) -> Scene {
    Scene { recorder: Recorder { fps, ..Recorder::new(6.0) }, ..plain_scene() }
}

#[test]
fn gif_is_read() {
    let desk = Desk::new();
    encode(&scene_at(50.0), &desk.path("clip.gif"), "");
    desk.measures("clip.gif", &scene_at(50.0), CLEAN);
}

#[test]
fn a_gif_whose_delays_may_be_rounded_spares_a_claim_that_fits_the_other_rate() {
    let desk = Desk::new();
    encode(&scene_at(60.0), &desk.path("clip.gif"), "-vf setpts=N/50/TB -r 50");
    // By the file's own times a tick lasts 28.8 ms. 35 fits neither clock.
    let result = desk.analyze("clip.gif --ticks 6 --claim 24 --claim 35 --claim 28.8 --steady");
    assert_eq!(verdicts(&result), ["undecided", "refuted", "confirmed"]);
    assert!(result["recordings"][0]["warnings"].to_string().contains("60 FPS rounds to"));
    assert_brackets(&desk.analyze("clip.gif --ticks 6 --fps 60")["period_ms"], PERIOD_MS);
}

#[test]
fn a_gif_with_no_delays_needs_its_rate() {
    let desk = Desk::new();
    encode(&scene_at(50.0), &desk.path("clip.gif"), "");
    let mut bytes = desk.read("clip.gif");
    // Each picture's delay follows its graphic control label, a length and a byte of flags.
    let delays = Vec::from_iter(
        (0..bytes.len() - 8).filter(|&at| bytes[at..].starts_with(&[0x21, 0xf9, 4]) && bytes[at + 4] == 2),
    );
    delays.into_iter().for_each(|at| bytes[at + 4] = 0);
    desk.write("clip.gif", bytes);
    assert!(desk.refusal("clip.gif", "").contains("delays of 0"));
    assert_brackets(&desk.analyze("clip.gif --ticks 6 --fps 50")["period_ms"], PERIOD_MS);
}

#[test]
fn fps_keeps_the_gaps_that_a_file_s_own_times_show() {
    let desk = Desk::new();
    encode(
        &Scene { recorder: Recorder { missing: 0.05, ..Recorder::new(8.0) }, ..plain_scene() },
        &desk.path("clip.mkv"),
        H264,
    );
    let result = desk.analyze("clip.mkv --ticks 6 --fps 60");
    assert_brackets(&result["period_ms"], PERIOD_MS);
    assert_quiet(&result);
}

#[test]
fn a_transport_stream_is_read_far_from_a_keyframe_and_across_a_clock_that_wraps() {
    let (desk, scene) = (Desk::new(), Scene { recorder: Recorder::new(20.0), ..plain_scene() });
    encode(&scene, &desk.path("far.ts"), &format!("{H264} -g 2000"));
    assert_brackets(&desk.analyze("far.ts --ticks 6 --from 12")["period_ms"], PERIOD_MS);
    reads(&plain_scene(), "wraps.ts", &format!("{H264} -output_ts_offset 95438"));
}

#[test]
fn gif_delays_of_10_ms_are_not_read_as_100() {
    let desk = Desk::new();
    encode(&scene_at(100.0), &desk.path("clip.gif"), "");
    let warnings = &desk.measures("clip.gif", &scene_at(100.0), CLEAN)["recordings"][0]["warnings"];
    // A recording at 60 FPS whose delays were cut down has them too.
    assert!(list(warnings).len() == 1 && warnings.to_string().contains("60 FPS"), "{warnings}");
}

#[test]
fn animated_png_is_read_whatever_its_extension() {
    reads(&scene_at(50.0), "clip.apng", "-compression_level 1");
    reads(&scene_at(50.0), "clip.png", "-compression_level 1 -f apng");
}

#[test]
fn an_odd_width_and_height_are_read_to_the_last_pixel() {
    let mut scene = Scene { size: [131, 97], ..plain_scene() };
    scene.subject_mut().region = [99, 65, 32, 32];
    reads(&scene, "clip.mkv", "-c:v ffv1 -pix_fmt yuv420p");
}

#[test]
fn a_region_refers_to_the_picture_as_a_player_turns_it() {
    let mut scene = plain_scene();
    scene.subject_mut().region = [90, 6, 32, 32];
    let desk = Desk::new();
    // Each way of storing the picture, with the cosine and sine of the display matrix that undoes it.
    for (stored, cos, sin) in [("transpose=clock", 0, -1), ("transpose=cclock", 0, 1), ("hflip,vflip", -1, 0)] {
        encode(&scene, &desk.path("clip.mp4"), &format!("{H264} -vf {stored} -movflags faststart"));
        // FFmpeg's option for this changed between versions, so the track header is edited instead.
        let mut bytes = desk.read("clip.mp4");
        let matrix = bytes.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
        let entries = [cos, sin, 0, -sin, cos].map(|entry: i32| (entry << 16).to_be_bytes());
        bytes[matrix..matrix + 20].copy_from_slice(entries.as_flattened());
        desk.write("clip.mp4", bytes);
        desk.measures("clip.mp4", &scene, CLEAN);
    }
}

#[test]
fn pictures_that_an_edit_list_hides_are_not_read() {
    let mut scene = plain_scene();
    let desk = Desk::with(&scene);
    convert(&[("-ss 1", &desk.path("clip.mp4"))], "-c copy", &desk.path("trimmed.mp4"));
    scene.recorder.seconds -= 1.0;
    scene.subject_mut().game.start_ms -= 1000.0;
    assert_quiet(&desk.measures("trimmed.mp4", &scene, CLEAN));
}

#[test]
fn audio_may_come_first_and_run_longer() {
    let desk = Desk::with(&plain_scene());
    for file in ["sound.mp4", "sound.mkv"] {
        let options = "-map 0 -map 0 -map 1 -c:v copy -c:a aac";
        convert(&[("-f lavfi", &"sine=d=11:r=8000"), ("", &desk.path("clip.mp4"))], options, &desk.path(file));
        assert_quiet(&desk.measures(file, &plain_scene(), CLEAN));
    }
}

#[test]
fn cover_art_is_not_taken_for_the_video() {
    let desk = Desk::with(&plain_scene());
    crate::support::art::ground([320, 240]).save(desk.path("cover.png")).unwrap();
    for file in ["covered.mp4", "covered.mkv"] {
        let options = "-map 0 -map 1 -c copy -disposition:v:0 attached_pic";
        convert(&[("", &desk.path("cover.png")), ("", &desk.path("clip.mp4"))], options, &desk.path(file));
        desk.measures(file, &plain_scene(), CLEAN);
    }
}

#[test]
fn a_long_video_decoded_in_parts_shows_what_one_decoder_sees() {
    let scene = Scene { recorder: Recorder::new(36.0), grain: 4, ..plain_scene() };
    let desk = Desk::new();
    for gop in ["open-gop=0", "open-gop=1"] {
        encode(&scene, &desk.path("parts.mp4"), &format!("{H264} -x264-params {gop}"));
        // A transport stream has no index, so it is always read from end to end.
        convert(&[("", &desk.path("parts.mp4"))], "-c copy", &desk.path("whole.ts"));
        let [parts, whole] = ["parts.mp4", "whole.ts"].map(|file| desk.measures(file, &scene, CLEAN));
        assert_eq!(parts["recordings"][0]["changes"], whole["recordings"][0]["changes"], "{gop}");
    }
}

#[test]
fn a_bare_stream_is_read_at_the_rate_given_and_refused_without_one() {
    let desk = Desk::new();
    encode(&plain_scene(), &desk.path("clip.h264"), H264);
    assert_quiet(&desk.measures("clip.h264 --fps 60", &plain_scene(), CLEAN));
    assert!(desk.refusal("clip.h264", "").contains("--fps"));
}

#[test]
fn a_region_refers_to_the_picture_with_its_pixels_made_square() {
    let (desk, scene) = (Desk::new(), plain_scene());
    for stored in ["64:96", "192:96"] {
        // The codec says what shape they are, and then only the container does.
        encode(&scene, &desk.path("coded.ts"), &format!("{H264} -vf setsar=1,scale={stored}"));
        encode(&scene, &desk.path("unsaid.mp4"), &format!("{H264} -vf scale={stored},setsar=1"));
        for file in ["boxed.mp4", "boxed.mkv"] {
            convert(&[("", &desk.path("unsaid.mp4"))], "-c copy -aspect 4:3", &desk.path(file));
        }
        for file in ["coded.ts", "boxed.mp4", "boxed.mkv"] {
            assert!(desk.refusal(file, "--region 120,0,32,32").contains("128 x 96"), "{file}");
            assert_quiet(&desk.measures(file, &scene, CLEAN));
        }
    }
}

#[test]
fn a_shape_that_is_only_in_the_alpha_channel_is_seen() {
    let only_alpha = "-vf format=gray,split[a][b];[a]format=rgb24,lutrgb=0:0:0[c];[c][b]alphamerge";
    let vp9 = "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -crf 20 -b:v 0 -pix_fmt yuva420p";
    for (file, codec) in [("clip.apng", "-compression_level 1"), ("clip.mov", "-c:v qtrle"), ("clip.webm", vp9)] {
        reads(&scene_at(50.0), file, &format!("{only_alpha} {codec}"));
    }
}

#[test]
fn an_alpha_channel_that_a_recorder_left_at_0_hides_nothing() {
    reads(&plain_scene(), "clip.mkv", "-vf format=rgba,lutrgb=a=0 -c:v ffv1 -pix_fmt bgra");
}

const WEBP: &str = "-c:v libwebp_anim -compression_level 0";

#[test]
fn an_animated_webp_is_read_by_name_or_in_its_folder() {
    let (desk, scene) = (Desk::new(), scene_at(50.0));
    for options in ["-lossless 1", "-quality 80"] {
        encode(&scene, &desk.path("clip.webp"), &format!("{WEBP} {options}"));
        convert(&[("-f lavfi", &"color=s=32x32")], "-frames:v 1 -c:v libwebp", &desk.path("still.webp"));
        for input in ["clip.webp", ".", "clip.webp --from 1 --fps 50"] {
            let result = desk.analyze(&format!("{input} --ticks 6"));
            assert_period(&result["period_ms"], PERIOD_MS, &scene.changes_of(scene.subject()), ROUGH.width);
            assert_quiet(&result);
        }
    }
}

#[test]
fn a_webp_whose_delays_may_be_rounded_to_milliseconds_spares_a_claim_that_fits_the_other_rate() {
    let desk = Desk::new();
    let options =
        format!("{WEBP} -lossless 1 -vf settb=1/1000,setpts=N*17 -enc_time_base 1/1000 -fps_mode passthrough");
    encode(&scene_at(60.0), &desk.path("clip.webp"), &options);
    let result = desk.analyze("clip.webp --ticks 6 --claim 24");
    assert_eq!(verdicts(&result), ["undecided"]);
}

#[test]
fn an_animation_file_that_holds_one_pass_says_so_and_lists_its_delays() {
    let desk = Desk::new();
    let scene = scene_of(Game { steps: 8, ..Game::new(PERIOD_MS, &[6.0]) });
    let poses = Vec::from_iter(scene.changes_of(scene.subject()).iter().take(8).map(|change| change.frame));
    let timed = "settb=1/100,setpts='N*10+5*gt(N,2)' -enc_time_base 1/100 -fps_mode passthrough";
    for (file, codec) in [("pass.gif", ""), ("pass.apng", ""), ("pass.webp", WEBP)] {
        encode(&scene, &desk.path(file), &format!("{codec} -vf {},{timed}", only(&poses)));
        for region in ["", "--region 51,37,32,32"] {
            let result = desk.analyze(&format!("{file} {region}"));
            let warnings = result["recordings"][0]["warnings"].to_string();
            assert!(
                warnings.contains("in 8 pictures. Its delays are 100, 100, 150, 100, 100, 100, 100 and"),
                "{warnings}"
            );
            assert!(
                result["no_period"].as_str().unwrap().contains("one pass"),
                "{file} {region}: {}",
                result["no_period"]
            );
        }
    }
}

/// A filter that keeps the pictures with these numbers.
fn only(numbers: &[usize]) -> String {
    // FFmpeg takes only so many terms in one sum.
    let sum = |some: &[usize]| Vec::from_iter(some.iter().map(|number| format!("eq(n,{number})"))).join("+");
    format!("select='({})'", Vec::from_iter(numbers.chunks(20).map(sum)).join(")+("))
}

/// Stores only the pictures `kept`, each at its own time.
fn thinned(scene: &Scene, file: &str, codec: &str, kept: &[usize]) -> Desk {
    let desk = Desk::new();
    encode(scene, &desk.path(file), &format!("{codec} -vf {} -fps_mode passthrough", only(kept)));
    desk
}

/// The pictures in which a sprite changes, and one a second in any case.
fn on_change(scene: &Scene) -> Vec<usize> {
    let changes = scene.sprites.iter().flat_map(|sprite| scene.changes_of(sprite)).map(|change| change.frame);
    changes.chain((0..scene.shots().len()).step_by(scene.recorder.fps as usize)).collect()
}

#[test]
fn pictures_stored_only_on_change_are_measured_as_if_all_had_been() {
    let mut neighbours = plain_scene();
    neighbours.sprites.insert(0, Sprite::new(Game::new(35.0, &[6.0]), 4, 4));
    let paused = Game { upsets: vec![(4_100.0, Upset::Pause(700.0))], ..Game::new(PERIOD_MS, &[6.0]) };
    for (scene, file, options) in [
        (plain_scene(), "clip.mp4", ""),
        (plain_scene(), "clip.mkv", "--fps 60"),
        (Scene { recorder: Recorder { fps: 30.0, ..Recorder::new(8.0) }, ..plain_scene() }, "clip.mkv", ""),
        (scene_of(Game::new(PERIOD_MS, &[4.0, 12.0, 6.0])), "clip.ts", ""),
        (scene_of(paused), "clip.mp4", ""),
        (neighbours, "clip.mp4", ""),
    ] {
        let words = format!("{file} {options} {}", guidance(&scene));
        let result = thinned(&scene, file, H264, &on_change(&scene)).analyze(&words);
        assert_changes(&result["recordings"][0], &scene.changes_of(scene.subject()), CLEAN);
        let whole = Desk::with(&scene).analyze(&format!("clip.mp4 {}", guidance(&scene)));
        let [found, best] = [result, whole].map(|result| assert_brackets(&result["period_ms"], PERIOD_MS));
        assert!(found[1] - found[0] <= 1.1 * (best[1] - best[0]), "{words}: {found:?} against {best:?}");
    }
}

#[test]
fn a_recorder_that_only_looked_seldom_is_not_taken_for_one_that_stores_on_change() {
    let mut random = crate::support::random::Random::new(17);
    let evenly = |gap: f64| Vec::from_iter((0..200).map(|nth| (f64::from(nth) * gap) as usize));
    let mut at_random = |most: u32| Vec::from_iter((0..480).filter(|_| random.whole(1, most) == 1));
    // The subject's holds are 8.64 frames. The water's loop is 24, so it keeps step with gaps of 4.8.
    let mut watery = plain_scene();
    watery
        .sprites
        .insert(0, Sprite { look: Look::Hue, ..Sprite::new(Game { steps: 5, ..Game::new(80.0, &[1.0]) }, 4, 4) });
    let busy = Scene { scroll: 11.0, grain: 10, ..plain_scene() };
    for (scene, kept) in [
        (&plain_scene(), evenly(8.4)),
        (&plain_scene(), evenly(8.9)),
        // At 7 FPS, no pose is seen twice or missed in so short a time.
        (&plain_scene(), evenly(60.0 / 7.0)),
        (&plain_scene(), Vec::from_iter(evenly(60.0 / 7.0).iter().map(|number| number + 4))),
        (&plain_scene(), at_random(4)),
        (&busy, evenly(8.4)),
        (&busy, at_random(3)),
        (&busy, at_random(8)),
        (&watery, evenly(4.8)),
    ] {
        let kept = Vec::from_iter(kept.into_iter().filter(|&number| number < 480));
        let result = thinned(scene, "clip.mp4", H264, &kept).analyze(&format!("clip.mp4 {}", guidance(scene)));
        assert_eq!(result["recordings"][0]["frames"], kept.len(), "{kept:?}");
        assert_not_wrong(&result["period_ms"], PERIOD_MS);
    }
}
