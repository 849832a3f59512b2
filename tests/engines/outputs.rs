use crate::desk::Desk;
use crate::files::ccs::{Animation, animation, ccs};
use crate::files::dat::{dat, walk};

const STATUSES: &str = "simulate ff8 --frames 2 --loop --status normal,haste,slow";

#[test]
fn variants_share_one_trace_and_one_plot() {
    let desk = Desk::with(&[]);
    assert_eq!(desk.traced(STATUSES, "variant"), "normal normal normal Haste Haste Slow Slow Slow Slow");
    desk.text(&format!("{STATUSES} --plot plot.svg"));
    let svg = String::from_utf8(desk.read("plot.svg")).unwrap();
    assert!(["normal", "Haste", "Slow"].iter().all(|status| svg.contains(&format!("{status}, looping"))));
    desk.text(&format!("{STATUSES} --plot plot.PNG"));
    assert!(image::load_from_memory(&desk.read("plot.PNG")).unwrap().width() > 500);
}

#[test]
fn an_animation_that_never_moves_still_plots() {
    for options in ["ragnarok --frames 1", "ff8 --frames 1 --loop", "dothack --frames 1 --loop"] {
        let desk = Desk::with(&[]);
        desk.text(&format!("simulate {options} --plot plot.svg"));
        assert!(String::from_utf8(desk.read("plot.svg")).unwrap().contains("1 frame"));
    }
}

#[test]
fn somebody_elses_file_is_not_written_over() {
    let desk = Desk::with(&[("mine.csv", b"a,b\n"), ("mine.svg", b"<svg/>")]);
    desk.assert_refused(&format!("{STATUSES} --trace mine.csv"), "mine.csv");
    desk.assert_refused(&format!("{STATUSES} --plot mine.svg"), "mine.svg");
    desk.assert_refused(&format!("{STATUSES} --plot plot.gif"), ".png or .svg");
    assert_eq!([desk.read("mine.csv"), desk.read("mine.svg")], [b"a,b\n".to_vec(), b"<svg/>".to_vec()]);
}

#[test]
fn names_in_game_files_stay_text() {
    let file = ccs("a", &[Animation { name: "\x1b[2J<b>", ..animation(3, true, Vec::new()) }]);
    let desk = Desk::with(&[("a.ccs", &file), ("=1+1.dat", &dat(&[walk(2)]))]);
    assert!(desk.text("inspect a.ccs").contains("\u{fffd}[2J<b>"));
    assert!(desk.text("simulate dothack --file a.ccs --plot plot.svg").contains("\u{fffd}[2J<b>"));
    assert!(String::from_utf8(desk.read("plot.svg")).unwrap().contains("\u{fffd}[2J&lt;b&gt;"));
    assert_eq!(desk.traced("simulate ff8 --audit .", "file"), "'=1+1.dat");
}
