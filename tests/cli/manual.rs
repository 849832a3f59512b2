//! The manual says nothing that does not work.

use crate::game_files::{battle_fs, ccs, dat};
use crate::sandbox::{Sandbox, project};

const COMMANDS: [&str; 12] = [
    "open",
    "analyze",
    "verify",
    "detect",
    "compare",
    "simulate",
    "inspect",
    "plan",
    "probe",
    "init",
    "completions",
    "man",
];

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Stand-ins for the files that the engines' pages name.
fn add_game_files(sandbox: &Sandbox) {
    let monster = dat::monster(&[29], &["A3 00 E6FF"]);
    for (name, bytes) in
        ["battle.fs", "battle.fi", "battle.fl"].iter().zip(battle_fs::archive(&[("c0m004.dat", &monster, true)]))
    {
        sandbox.write(name, bytes);
    }
    let pose = ccs::f_obj([0.0; 3], [0.0; 3], [1.0; 3], 1.0);
    let animation = ccs::Animation { name: "ANM_eex1dmg0", ..ccs::animation(9, false, vec![(1, pose)]) };
    sandbox.write("DATA.BIN", ccs::data_bin(&[ccs::ccs("eex1", &[animation])]));
}

/// Follows a page from the top. What a transcript shows must be printed, in that order, however it is wrapped.
/// A TOML block whose first line is a comment naming a file is saved as that file.
fn follow(page: &str) {
    let sandbox = Sandbox::with_recordings();
    add_game_files(&sandbox);
    let text = std::fs::read_to_string(project(page)).unwrap().replace("\\\n", " ");
    let mut followed = 0;
    for block in text.split("```").skip(1).step_by(2) {
        if let Some((name, contents)) = block.strip_prefix("toml\n# ").and_then(|rest| rest.split_once(".toml\n")) {
            sandbox.write(format!("{name}.toml"), contents);
        }
        let is_transcript = block.lines().any(|line| line.starts_with("$ "));
        let mut lines = block.lines().peekable();
        while let Some(line) = lines.next() {
            let line = line.trim().trim_start_matches("$ ").trim_start_matches("target/release/");
            // The workbench never ends by itself, and has tests of its own.
            if ["tickfit ", "mkdir ", "cp "].iter().any(|program| line.starts_with(program))
                && !line.starts_with("tickfit open")
            {
                let ran = sandbox.run(line);
                assert_eq!(ran.code, Some(0), "{page}: {line}\n{}{}", ran.stdout, ran.stderr);
                let mut printed = words(&ran.stdout);
                while let Some(shown) = lines.next_if(|line| is_transcript && !line.starts_with("$ ")).map(words) {
                    let at = printed.find(shown.trim_matches(['.', ' ']));
                    printed.drain(..at.unwrap_or_else(|| panic!("{page}: {line}\nlacks {shown}\n{}", ran.stdout)));
                }
                followed += 1;
            }
        }
    }
    assert!(followed > 0, "{page} shows no command");
}

#[test]
fn the_readme_s_commands_print_what_it_shows() {
    follow("README.md");
}

#[test]
fn the_walkthrough_s_commands_print_what_it_shows() {
    follow("docs/walkthrough.md");
}

#[test]
fn the_other_pages_commands_print_what_they_show() {
    for page in ["recording", "engines/ragnarok", "engines/ff8", "engines/dothack", "engines/steps"] {
        follow(&format!("docs/{page}.md"));
    }
}

#[test]
fn every_command_has_examples_a_completion_and_a_place_in_the_man_page() {
    let sandbox = Sandbox::new();
    let [man, completions] =
        ["man", "completions fish"].map(|line| sandbox.run(&format!("tickfit {line}")).exits(0).stdout);
    for command in COMMANDS {
        assert!(sandbox.run(&format!("tickfit {command} --help")).exits(0).stdout.contains("Examples:"), "{command}");
        assert!(man.contains(&format!(".SH TICKFIT {}\n", command.to_uppercase())), "{command}");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
    }
}

#[test]
fn the_reference_names_every_option() {
    let sandbox = Sandbox::new();
    let reference = std::fs::read_to_string(project("docs/reference.md")).unwrap();
    let engines = ["simulate ragnarok", "simulate ff8", "simulate dothack", "simulate steps"];
    for command in COMMANDS.into_iter().chain(engines) {
        let help = sandbox.run(&format!("tickfit {command} --help")).exits(0).stdout;
        let options = help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        let missing: Vec<_> = options.filter(|option| !reference.contains(&format!("--{option}"))).collect();
        assert!(missing.is_empty(), "{command}: {missing:?}");
    }
}
