//! Values as people type them, on the command line and in capture.toml. Each error says what would work.

use crate::job::Timer;
use crate::region::Region;
use crate::text;
use crate::time::{Millis, NTSC, Rate};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub type Parsed<T> = Result<T, String>;

const PERIODS_MS: RangeInclusive<f64> = 0.001..=3_600_000.0;
const RATES: RangeInclusive<f64> = 0.01..=100_000.0;
const TICKS: RangeInclusive<f64> = 0.001..=1_000_000.0;
const MOST_POSES: usize = 4096;

/// A finite number, with a point for decimals.
pub fn number(typed: &str) -> Parsed<f64> {
    let finite = typed.trim().parse::<f64>().ok().filter(|value| value.is_finite());
    finite.ok_or_else(|| format!("{} is not a number such as 24 or 23.5", text::quoted(typed)))
}

/// A number, or a fraction such as 1000/35.
pub fn fraction(typed: &str) -> Parsed<f64> {
    match typed.split_once('/') {
        Some((top, bottom)) => Some(number(top)? / number(bottom)?)
            .filter(|value| value.is_finite())
            .ok_or_else(|| format!("{} divides by zero", text::quoted(typed))),
        None => number(typed),
    }
}

/// Parts `24 ms` into `24` and `ms`, the unit in lower case.
fn split_unit(typed: &str) -> (&str, String) {
    let typed = typed.trim();
    let amount = typed.trim_end_matches(char::is_alphabetic);
    (amount.trim_end(), typed[amount.len()..].to_lowercase())
}

/// `24`, `24ms`, `0.024s`, or a rate such as `35Hz`.
pub fn period(typed: &str) -> Parsed<Millis> {
    let (amount, unit) = split_unit(typed);
    let ms = match unit.as_str() {
        "" | "ms" => fraction(amount).ok(),
        "s" => fraction(amount).ok().map(|seconds| seconds * 1000.0),
        "hz" | "fps" => rate(amount).ok().map(|rate| rate.frame().0),
        _ => None,
    };
    ms.filter(|ms| PERIODS_MS.contains(ms))
        .map(Millis)
        .ok_or_else(|| format!("{} is not a period above zero, such as 24, 23.5ms or 35Hz", text::quoted(typed)))
}

/// A claimed period's name, in the unit it was typed in: `24 ms` or `35 Hz`.
pub fn period_name(typed: &str) -> String {
    let (amount, unit) = split_unit(typed);
    let amount = number(amount).map_or_else(|_| amount.to_owned(), |value| text::number(value, 4));
    match unit.as_str() {
        "hz" | "fps" => format!("{amount} Hz"),
        "s" => format!("{amount} s"),
        _ => format!("{amount} ms"),
    }
}

/// `60`, `60fps`, `60000/1001`, or `59.94`, which stands for that fraction as it does in every recorder.
pub fn rate(typed: &str) -> Parsed<Rate> {
    let (amount, unit) = split_unit(typed);
    let exact = || {
        let (frames, seconds) = amount.split_once('/')?;
        Some(Rate { frames: frames.trim().parse().ok()?, seconds: seconds.trim().parse().ok()? })
    };
    exact()
        .or_else(|| rate_near(fraction(amount).ok()?))
        .filter(|rate| matches!(unit.as_str(), "" | "fps" | "hz") && RATES.contains(&rate.fps()))
        .ok_or_else(|| format!("{} is not a frame rate such as 60, 59.94 or 60000/1001", text::quoted(typed)))
}

/// The exact rate that a decimal stands for.
pub fn rate_near(fps: f64) -> Option<Rate> {
    const MILLION: u64 = 1_000_000;
    if !RATES.contains(&fps) {
        return None;
    }
    let ntsc =
        [15, 24, 30, 48, 60, 120, 144, 240].into_iter().find(|&round| (round as f64 / NTSC - fps).abs() < 0.0045);
    Some(match ntsc {
        Some(round) => Rate { frames: round * 1000, seconds: 1001 },
        None if fps.fract() == 0.0 => Rate { frames: fps as u64, seconds: 1 },
        None => Rate { frames: (fps * MILLION as f64).round() as u64, seconds: MILLION },
    })
}

/// `83.5`, `83.5s`, `500ms`, `2min`, `1:23.5` or `1:02:03`.
pub fn time(typed: &str) -> Parsed<Millis> {
    let (amount, unit) = split_unit(typed);
    let parts: Option<Vec<f64>> =
        amount.split(':').map(|part| number(part).ok().filter(|part| part.is_sign_positive())).collect();
    let ms = match (parts.as_deref(), unit.as_str()) {
        (Some(&[ms]), "ms") => Some(ms),
        (Some(&[seconds]), "" | "s" | "sec") => Some(seconds * 1000.0),
        (Some(&[minutes]), "m" | "min") => Some(minutes * 60_000.0),
        (Some(clock @ [_, rest @ ..]), "") if rest.len() <= 2 && rest.iter().all(|&part| part < 60.0) => {
            Some(clock.iter().fold(0.0, |total, part| total * 60.0 + part) * 1000.0)
        }
        _ => None,
    };
    ms.filter(|&ms| ms < 1e13)
        .map(Millis)
        .ok_or_else(|| format!("{} is not a time such as 12, 12.5s or 1:23.5", text::quoted(typed)))
}

/// The items of `1,2,3`, `1 2 3` or `[1, 2, 3]`.
fn items(typed: &str) -> impl Iterator<Item = &str> {
    let bare = typed.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
    bare.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty())
}

fn pixels<const N: usize>(typed: &str) -> Option<[u32; N]> {
    items(typed).map(|item| item.parse().ok()).collect::<Option<Vec<u32>>>()?.try_into().ok()
}

pub fn region(typed: &str) -> Parsed<Region> {
    pixels(typed).map(Region::from).filter(|region| region.area() > 0).ok_or_else(|| {
        format!("{} is not a region: left, top, width and height in pixels, as in 120,80,32,48", text::quoted(typed))
    })
}

pub fn point(typed: &str) -> Parsed<[u32; 2]> {
    pixels(typed).ok_or_else(|| format!("{} is not a point: X and Y in pixels, as in 136,104", text::quoted(typed)))
}

/// Ticks per pose: `4`, `2.5` or `2,6,3,10`.
pub fn ticks(typed: &str) -> Parsed<Vec<f64>> {
    let counts: Option<Vec<f64>> = items(typed).map(|item| fraction(item).ok().filter(|&n| is_tick_count(n))).collect();
    match counts {
        Some(counts) if counts.len() > MOST_POSES => Err(format!("a list of ticks has at most {MOST_POSES} entries")),
        Some(counts) if !counts.is_empty() => Ok(counts),
        _ => Err(format!("{} is not a count of ticks above zero, such as 4, 2.5 or 6,7", text::quoted(typed))),
    }
}

pub fn is_tick_count(count: f64) -> bool {
    TICKS.contains(&count)
}

pub const TIMERS: [(&str, Timer); 3] =
    [("auto", Timer::Auto), ("free-running", Timer::FreeRunning), ("reset", Timer::Reset)];

pub fn timer(typed: &str) -> Parsed<Timer> {
    let name = typed.trim().to_lowercase().replace(['_', ' '], "-");
    let found = TIMERS.iter().find(|(known, _)| *known == name);
    found.map(|&(_, timer)| timer).ok_or_else(|| format!("{} is not auto, free-running or reset", text::quoted(typed)))
}

/// A path written in a file that lives in `base`. Backslashes part folders, unless a file has that very name.
pub fn relative_path(base: &Path, typed: &str) -> PathBuf {
    let literal = base.join(typed);
    if literal.exists() { literal } else { base.join(typed.replace('\\', "/")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_take_units_and_rates() {
        for typed in ["24", "24ms", " 24 MS ", "0.024s", "48/2"] {
            assert_eq!(period(typed), Ok(Millis(24.0)), "{typed}");
        }
        assert_eq!(period("35Hz"), Ok(Millis(1000.0 / 35.0)));
        assert_eq!([period_name("35hz"), period_name("24")], ["35 Hz", "24 ms"]);
        for typed in ["", "0", "-24", "nan", "inf", "0hz", "24,5", "24 ticks", "1/0"] {
            assert!(period(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn rounded_ntsc_rates_mean_the_exact_fraction() {
        for (typed, frames) in [("59.94", 60000), ("60000/1001", 60000), ("29.97 fps", 30000), ("23.98", 24000)] {
            assert_eq!(rate(typed), Ok(Rate { frames, seconds: 1001 }), "{typed}");
        }
        assert_eq!(rate("60"), Ok(Rate::SIXTY));
        assert_eq!(rate("59.7275").map(Rate::fps), Ok(59.7275));
        assert!(["0", "0/0", "60/0", "-60", "60ms"].iter().all(|typed| rate(typed).is_err()));
    }

    #[test]
    fn times_are_seconds_or_a_clock() {
        for typed in ["83.5", "83.5s", "1:23.5", "0:01:23.5", "83500ms"] {
            assert_eq!(time(typed), Ok(Millis(83_500.0)), "{typed}");
        }
        assert!(["-1", "-0:30", "1:75", "1:2:3:4", "soon", ""].iter().all(|typed| time(typed).is_err()));
    }

    #[test]
    fn lists_allow_spaces_and_brackets() {
        assert_eq!(region("[1, 2, 3, 4]"), Ok(Region::from([1, 2, 3, 4])));
        assert_eq!(ticks("2, 6.5"), Ok(vec![2.0, 6.5]));
        assert!(["1,2,3", "1,2,0,4", "-1,2,3,4"].iter().all(|typed| region(typed).is_err()));
        assert!(["", "0", "4,nan"].iter().all(|typed| ticks(typed).is_err()));
    }
}
