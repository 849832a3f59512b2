//! Values as people give them, on the command line, in capture.toml and to the library.

use super::named_rates::by_name;
use super::raw::{Parsed, Raw};
use super::region::Region;
use super::text;
use super::time::{Millis, NTSC, Rate};
use clap::ValueEnum;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const PERIODS_MS: RangeInclusive<f64> = 0.001..=3_600_000.0;
const RATES: RangeInclusive<f64> = 0.01..=100_000.0;
const TICKS: RangeInclusive<f64> = 0.001..=1_000_000.0;
const MOST_POSES: usize = 4096;

/// A finite number, with a point for decimals.
pub fn number(raw: &Raw) -> Parsed<f64> {
    let number = match raw {
        Raw::Number(number) => Some(*number),
        Raw::Text(text) => text.trim().parse().ok(),
        _ => None,
    };
    number.filter(|number| number.is_finite()).ok_or_else(|| raw.is_not("a number such as 24 or 23.5"))
}

pub fn whole<T: TryFrom<u32>>(raw: &Raw, range: RangeInclusive<u32>) -> Parsed<T> {
    let whole = number(raw).ok().filter(|&number| f64::from(number as u32) == number).map(|number| number as u32);
    let within = whole.filter(|whole| range.contains(whole)).and_then(|whole| whole.try_into().ok());
    within.ok_or_else(|| raw.is_not(format!("a whole number from {} to {}", range.start(), range.end())))
}

/// A place in a list, from 0.
pub fn index(raw: &Raw) -> Parsed<usize> {
    whole(raw, 0..=u32::MAX)
}

/// A number, or a fraction such as 1000/35.
pub fn fraction(raw: &Raw) -> Parsed<f64> {
    let Some((top, bottom)) = raw.split_once('/') else { return number(raw) };
    Some(number(&top)? / number(&bottom)?).filter(|value| value.is_finite()).ok_or_else(|| raw.is_not("finite"))
}

/// `24`, `24ms`, `0.024s`, a rate such as `35Hz`, or frames at a rate: `36f@60`.
pub fn period(raw: &Raw) -> Parsed<Millis> {
    let (amount, unit) = raw.split_unit();
    let ms = match unit.as_str() {
        _ if let Some(named) = by_name(&raw.to_string()) => Some(named.rate.frame().0),
        _ if let Some((count, rate)) = frames(raw) => Some(count * rate.frame().0),
        "" | "ms" => fraction(&amount).ok(),
        "s" => fraction(&amount).ok().map(|seconds| seconds * 1000.0),
        "hz" | "fps" => rate(&amount).ok().map(|rate| rate.frame().0),
        _ => None,
    };
    let period = ms.filter(|ms| PERIODS_MS.contains(ms)).map(Millis);
    period.ok_or_else(|| raw.is_not("a period above zero, such as 24, 23.5ms, 35Hz, nes or 36f@60"))
}

fn frames(raw: &Raw) -> Option<(f64, Rate)> {
    let (count, at) = raw.split_once('@')?;
    let (count, unit) = count.split_unit();
    ["", "f", "frame", "frames"].contains(&unit.as_str()).then_some(())?;
    number(&count).ok().zip(rate(&at.to_string().trim().into()).ok())
}

/// Pixels a second: `90` or `90px/s`; or a frame, at a rate: `1.5px@60`.
pub fn speed(raw: &Raw) -> Parsed<f64> {
    let typed = raw.to_string().to_lowercase();
    let (pixels, times) = match typed.split_once('@') {
        Some((pixels, at)) => (pixels.trim().trim_end_matches("/f"), rate(&at.trim().into()).ok().map(Rate::fps)),
        None => (typed.trim().trim_end_matches("/s"), Some(1.0)),
    };
    let speed =
        fraction(&pixels.trim_end_matches("px").trim().into()).ok().zip(times).map(|(pixels, times)| pixels * times);
    speed
        .filter(|speed| (0.001..=1e6).contains(speed))
        .ok_or_else(|| raw.is_not("a speed above zero in pixels a second, such as 90 or 1.5px@60"))
}

/// A claimed period's name, in the unit it was given in: `24 ms` or `35 Hz`.
pub fn period_name(raw: &Raw) -> String {
    let (amount, unit) = raw.split_unit();
    let amount = number(&amount).map_or_else(|_| amount.to_string(), |value| text::number(value, 4));
    match unit.as_str() {
        _ if let Some(named) = by_name(&raw.to_string()) => {
            format!("{} Hz ({})", text::number(named.rate.fps(), 4), named.title)
        }
        _ if let Some((count, rate)) = frames(raw) => {
            format!("{} frames at {} Hz", text::number(count, 4), text::number(rate.fps(), 4))
        }
        "hz" | "fps" => format!("{amount} Hz"),
        "s" => format!("{amount} s"),
        _ => format!("{amount} ms"),
    }
}

/// `60`, `60fps`, `60000/1001`, or `59.94`, which stands for that fraction as it does in every recorder.
pub fn rate(raw: &Raw) -> Parsed<Rate> {
    if let Some(named) = by_name(&raw.to_string()) {
        return Ok(named.rate);
    }
    let (amount, unit) = raw.split_unit();
    let exact = |(frames, seconds): (Raw, Raw)| {
        Some(Rate { frames: whole(&frames, 1..=u32::MAX).ok()?, seconds: whole(&seconds, 1..=u32::MAX).ok()? })
    };
    (amount.split_once('/').and_then(exact))
        .or_else(|| rate_near(fraction(&amount).ok()?))
        .filter(|rate| matches!(unit.as_str(), "" | "fps" | "hz") && RATES.contains(&rate.fps()))
        .ok_or_else(|| raw.is_not("a frame rate such as 60, 59.94, 60000/1001 or ntsc"))
}

/// `83.5`, `83.5s`, `500ms`, `2min`, `1:23.5` or `1:02:03`.
pub fn time(raw: &Raw) -> Parsed<Millis> {
    let (amount, unit) = raw.split_unit();
    let parts = match amount {
        Raw::Text(clock) => clock.split(':').map(Raw::from).collect(),
        other => vec![other],
    };
    let parts: Option<Vec<f64>> =
        parts.iter().map(|part| number(part).ok().filter(|part| part.is_sign_positive())).collect();
    let ms = match (parts.as_deref(), unit.as_str()) {
        (Some(&[ms]), "ms") => Some(ms),
        (Some(&[seconds]), "" | "s" | "sec") => Some(seconds * 1000.0),
        (Some(&[minutes]), "m" | "min") => Some(minutes * 60_000.0),
        (Some(clock @ [_, rest @ ..]), "") if rest.len() <= 2 && rest.iter().all(|&part| part < 60.0) => {
            Some(clock.iter().fold(0.0, |total, part| total * 60.0 + part) * 1000.0)
        }
        _ => None,
    };
    ms.filter(|&ms| ms < 1e13).map(Millis).ok_or_else(|| raw.is_not("a time such as 12, 12.5s or 1:23.5"))
}

fn pixels<const N: usize>(raw: &Raw) -> Option<[u32; N]> {
    raw.items().iter().map(|item| whole(item, 0..=u32::MAX).ok()).collect::<Option<Vec<u32>>>()?.try_into().ok()
}

pub fn region(raw: &Raw) -> Parsed<Region> {
    let region = pixels(raw).map(Region::from).filter(|region| region.area() > 0);
    region.ok_or_else(|| raw.is_not("a region: left, top, width and height in pixels, as in 120,80,32,48"))
}

pub fn point(raw: &Raw) -> Parsed<[u32; 2]> {
    pixels(raw).ok_or_else(|| raw.is_not("a point: X and Y in pixels, as in 136,104"))
}

/// Ticks per pose: `4`, `2.5` or `2,6,3,10`.
pub fn ticks(raw: &Raw) -> Parsed<Vec<f64>> {
    let count = |item: &Raw| fraction(item).ok().filter(|&count| is_tick_count(count));
    match raw.items().iter().map(count).collect::<Option<Vec<f64>>>() {
        Some(counts) if counts.len() > MOST_POSES => Err(format!("a list of ticks has at most {MOST_POSES} entries")),
        Some(counts) if !counts.is_empty() => Ok(counts),
        _ => Err(raw.is_not("a count of ticks above zero, such as 4, 2.5 or 6,7")),
    }
}

/// One of an enum's words, in any letter case.
pub fn choice<T: ValueEnum>(raw: &Raw) -> Parsed<T> {
    T::from_str(&raw.to_string().trim().replace(['_', ' '], "-"), true)
        .map_err(|_| raw.is_not(text::list(&T::value_variants().iter().cloned().map(word).collect::<Vec<_>>(), "or")))
}

pub fn truth(raw: &Raw) -> Parsed<bool> {
    match raw {
        Raw::Truth(truth) => Ok(*truth),
        other => other.to_string().parse().map_err(|_| raw.is_not("true or false")),
    }
}

pub fn name(raw: &Raw) -> Parsed<String> {
    Ok(raw.to_string())
}

pub fn path(raw: &Raw) -> Parsed<PathBuf> {
    if let Raw::Path(path) = raw { Ok(path.clone()) } else { Err(raw.is_not("a path")) }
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

pub fn is_tick_count(count: f64) -> bool {
    TICKS.contains(&count)
}

/// A path written in a file that lives in `base`. Backslashes part folders, unless a file has that very name.
pub fn relative_path(base: &Path, typed: &str) -> PathBuf {
    let literal = base.join(typed);
    if literal.exists() { literal } else { base.join(typed.replace('\\', "/")) }
}

/// The word that selects `value` on the command line.
pub fn word(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_take_units_and_rates() {
        for typed in ["24", "24ms", " 24 MS ", "0.024s", "48/2"] {
            assert_eq!(period(&typed.into()), Ok(Millis(24.0)), "{typed}");
        }
        assert_eq!(period(&"35Hz".into()), Ok(Millis(1000.0 / 35.0)));
        assert_eq!([period_name(&"35hz".into()), period_name(&"24".into())], ["35 Hz", "24 ms"]);
        for typed in ["", "0", "-24", "nan", "inf", "0hz", "24,5", "24 ticks", "1/0"] {
            assert!(period(&typed.into()).is_err(), "{typed}");
        }
    }

    #[test]
    fn rounded_ntsc_rates_mean_the_exact_fraction() {
        for (typed, frames) in [("59.94", 60000), ("60000/1001", 60000), ("29.97 fps", 30000), ("23.98", 24000)] {
            assert_eq!(rate(&typed.into()), Ok(Rate { frames, seconds: 1001 }), "{typed}");
        }
        assert_eq!(rate(&"60".into()), Ok(Rate::SIXTY));
        assert_eq!(rate(&"59.7275".into()).map(Rate::fps), Ok(59.7275));
        assert!(["0", "0/0", "60/0", "-60", "60ms"].into_iter().all(|typed| rate(&typed.into()).is_err()));
    }

    #[test]
    fn times_are_seconds_or_a_clock() {
        for typed in ["83.5", "83.5s", "1:23.5", "0:01:23.5", "83500ms"] {
            assert_eq!(time(&typed.into()), Ok(Millis(83_500.0)), "{typed}");
        }
        assert!(["-1", "-0:30", "1:75", "1:2:3:4", "soon", ""].into_iter().all(|typed| time(&typed.into()).is_err()));
    }

    #[test]
    fn lists_allow_spaces_and_brackets() {
        assert_eq!(region(&"[1, 2, 3, 4]".into()), Ok(Region::from([1, 2, 3, 4])));
        assert_eq!(ticks(&"2, 6.5".into()), Ok(vec![2.0, 6.5]));
        assert!(["1,2,3", "1,2,0,4", "-1,2,3,4"].into_iter().all(|typed| region(&typed.into()).is_err()));
        assert!(["", "0", "4,nan"].into_iter().all(|typed| ticks(&typed.into()).is_err()));
    }
}
