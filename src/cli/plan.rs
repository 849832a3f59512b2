//! `tickfit plan`.

use super::flags::Format;
use super::terminal::print;
use crate::base::options::flag;
use crate::base::{Error, Millis, Rate, Result, text, values};
use crate::engine::common;
use crate::engine::simulation::aligned;
use crate::fit::plan::table::{self, PlannedHold};
use crate::fit::plan::{self, Conditions};
use crate::timing::Timer;
use crate::timing::verdict::CLOSE_ENOUGH;
use serde_json::json;
use std::process::ExitCode;

const MOST_VALUES: usize = 100;

/// Find which hold, recorded for how long, would tell periods apart
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  tickfit plan --period 24 25
  tickfit plan --period 25 24.165 24 23.75 23 --ticks 4,40,128
  tickfit plan --period 15hz 15.5hz --ticks 1 --timer free-running --fps 59.94")]
pub struct Args {
    /// The candidates, as periods or as rates such as 35hz; one alone is told from its neighbours 1% away
    #[arg(long, value_name = "MS", required = true, num_args = 1.., value_delimiter = ',', value_parser = flag(common::period))]
    period: Vec<Millis>,
    /// The holds to tabulate, in ticks
    #[arg(long, value_name = "N", num_args = 1.., value_delimiter = ',', value_parser = flag(common::ticks))]
    #[arg(default_value = "1,2,4,8,16,32,40,64,128,256")]
    ticks: Vec<f64>,
    /// The recording's frame rate
    #[arg(long, value_name = "RATE", default_value = "60", value_parser = flag(common::rate))]
    fps: Rate,
    /// The rate that the game draws at
    #[arg(long, value_name = "RATE", default_value = "60", value_parser = flag(common::rate))]
    render_fps: Rate,
    /// auto and reset allow for a timer that restarts at each pose; free-running does not
    #[arg(long, default_value = "auto", value_parser = flag(values::choice::<Timer>))]
    timer: Timer,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.period.len().max(args.ticks.len()) > MOST_VALUES {
        return Err(Error::over_limit(
            "the table would be too large",
            format!("give at most {MOST_VALUES} periods and holds"),
        ));
    }
    let conditions =
        Conditions { fps: args.fps, render_fps: args.render_fps, may_reset: args.timer != Timer::FreeRunning };
    let rivals = rivals(&args.period);
    let cells = table::cells(&args.period, &args.ticks, args.fps);
    let seconds: Vec<_> =
        args.ticks.iter().map(|&ticks| conditions.length(&rivals, ticks).map(plan::whole_seconds)).collect();
    let (cheapest, advice) = conditions.advice(&rivals);

    print(&if args.format.json {
        let lengths =
            args.ticks.iter().zip(seconds).map(|(ticks, seconds)| json!({"ticks": ticks, "seconds": seconds}));
        let lengths = Vec::from_iter(lengths);
        format!("{:#}\n", json!({"table": cells, "lengths": lengths, "cheapest": cheapest, "advice": advice}))
    } else {
        format!("{}\n{advice}\n", tables(&args, &cells, &seconds))
    })?;
    Ok(ExitCode::SUCCESS)
}

/// In rising order, and at least two.
fn rivals(periods: &[Millis]) -> Vec<Millis> {
    let mut rivals = periods.to_vec();
    rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
    rivals.dedup();
    match rivals[..] {
        [only] => vec![only * (1.0 - CLOSE_ENOUGH), only, only * (1.0 + CLOSE_ENOUGH)],
        _ => rivals,
    }
}

fn tables(args: &Args, cells: &[PlannedHold], seconds: &[Option<u32>]) -> String {
    let header: Vec<_> =
        ["ticks".to_owned()].into_iter().chain(args.ticks.iter().map(|&ticks| text::number(ticks, 3))).collect();
    let table = |heading: &str, rows: Vec<Vec<String>>| {
        aligned(&header, &rows).iter().fold(format!("{heading}\n"), |text, line| text + "  " + line + "\n")
    };
    let by_period = |entry: fn(&PlannedHold) -> String| {
        let row =
            |row: &[PlannedHold]| [text::millis(row[0].period_ms)].into_iter().chain(row.iter().map(entry)).collect();
        cells.chunks(args.ticks.len()).map(row).collect()
    };
    let holds = |cell: &PlannedHold| cell.hold_frames.iter().map(u64::to_string).collect::<Vec<_>>().join("-");
    let lengths = seconds.iter().map(|seconds| seconds.map_or("-".into(), |seconds| seconds.to_string()));
    let fps = text::number(args.fps.fps(), 2);
    [
        table(
            &format!("The earliest frame to show the next pose, at {fps} FPS"),
            by_period(|cell| cell.earliest_frame.to_string()),
        ),
        table("The frames that one hold can last", by_period(holds)),
        table(
            "How long to record each hold, to tell the periods apart (-: no length is sure to)",
            vec![["seconds".to_owned()].into_iter().chain(lengths).collect()],
        ),
    ]
    .join("\n")
}
