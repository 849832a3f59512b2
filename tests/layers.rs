//! The layout that ARCHITECTURE.md describes, held against the source.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each may use itself and the rows before its own.
const LAYERS: [&[&str]; 9] = [
    &["base"],
    &["timing"],
    &["footage", "fit", "engine"],
    &["vision"],
    &["job"],
    &["analysis"],
    &["report"],
    &["workbench"],
    &["cli", "api"],
];

type Module = Vec<String>;

fn sources(folder: &Path, parent: &[String]) -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let module = if stem == "mod" { parent.to_vec() } else { [parent, &[stem.to_owned()]].concat() };
        if path.is_dir() {
            found.extend(sources(&path, &module));
        } else if path.extension().is_some_and(|kind| kind == "rs") && !["lib", "main"].contains(&stem) {
            found.insert(module, std::fs::read_to_string(path).unwrap());
        }
    }
    found
}

fn project() -> BTreeMap<Module, String> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[])
}

/// Every path of two names or more, with the braces of a `use` multiplied out.
fn paths(tokens: TokenStream, prefix: &[String], found: &mut Vec<Vec<String>>) {
    let (mut path, mut colons, mut before) = (Vec::new(), 0, String::new());
    for token in tokens {
        match &token {
            TokenTree::Ident(name) => {
                path = [if colons == 2 { &path } else { prefix }, &[name.to_string()]].concat();
                found.extend((path.len() > 1).then(|| path.clone()));
            }
            TokenTree::Group(group) if colons == 2 && group.delimiter() == Delimiter::Brace => {
                paths(group.stream(), &path, found)
            }
            // In a file's own tests, `super` is the file itself.
            TokenTree::Group(_) if before == "tests" => {}
            TokenTree::Group(group) => paths(group.stream(), &[], found),
            _ => {}
        }
        before = if matches!(token, TokenTree::Group(_)) { String::new() } else { token.to_string() };
        colons = if before == ":" { colons + 1 } else { 0 };
    }
}

/// The files that each file names. To declare a module is not to use it.
fn imports(sources: &BTreeMap<Module, String>) -> BTreeMap<&Module, BTreeSet<&Module>> {
    let of_file = |module: &Module, text: &str| {
        let mut found = Vec::new();
        paths(text.parse().unwrap(), &[], &mut found);
        let mut in_scope: BTreeMap<String, Module> = BTreeMap::from([("crate".into(), Vec::new())]);
        in_scope.insert("super".into(), module[..module.len() - 1].to_vec());
        let children = sources.keys().filter(|other| other[..other.len() - 1] == module[..]);
        in_scope.extend(children.map(|child| (child[module.len()].clone(), child.clone())));
        let mut used = BTreeSet::new();
        for (at, path) in found.iter().enumerate() {
            let goes_on = found.get(at + 1).is_some_and(|next| next.len() > path.len() && next.starts_with(path));
            let Some(start) = in_scope.get(&path[0]).filter(|_| !goes_on) else { continue };
            let whole = Vec::from_iter(start.iter().chain(&path[1..]).filter(|name| *name != "self").cloned());
            used.extend((1..=whole.len()).rev().find_map(|length| Some(sources.get_key_value(&whole[..length])?.0)));
            if sources.contains_key(&whole) {
                in_scope.insert(whole[whole.len() - 1].clone(), whole);
            }
        }
        used.remove(module);
        used
    };
    let is_test = |module: &Module| module.last().is_some_and(|name| name == "tests");
    sources
        .iter()
        .filter(|(module, _)| !is_test(module))
        .map(|(module, text)| (module, of_file(module, text)))
        .collect()
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let row = |module: &Module| {
        let row = LAYERS.iter().position(|row| row.contains(&module[0].as_str()));
        row.unwrap_or_else(|| panic!("{} is in no layer", module[0]))
    };
    let sources = project();
    let imports = imports(&sources);
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > sources.len(), "the imports were not found");
    for (module, used) in imports {
        let upward = Vec::from_iter(used.iter().filter(|other| row(other) >= row(module) && other[0] != module[0]));
        assert!(upward.is_empty(), "{module:?} uses {upward:?}");
    }
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let sources = project();
    let mut left = imports(&sources);
    // A file on a circle both uses one that is left and is used by one.
    while let Some(&free) = left.keys().find(|module| {
        !left[*module].iter().any(|used| left.contains_key(used)) || !left.values().any(|used| used.contains(*module))
    }) {
        left.remove(free);
    }
    assert!(left.is_empty(), "there is a circle among {:?}", left.keys());
}
