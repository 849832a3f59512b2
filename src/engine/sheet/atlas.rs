//! A packed atlas. It has no tags, so frames whose names differ only in their last number are one animation.

use super::animation::Animations;
use super::json::Named;
use super::names;
use crate::base::Result;
use std::collections::BTreeMap;

pub fn read(frames: &[Named], out: &mut Animations) -> Result<()> {
    let mut series: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (name, frame) in frames {
        let mut stem = names::without_extension(name).to_owned();
        let last = names::digits(&stem).next();
        if let Some(number) = last.and_then(|range| stem.drain(range).as_str().parse::<u64>().ok()) {
            series.entry(stem).or_default().push((number, frame));
        }
    }
    // Atlases hold still pictures too.
    series.retain(|_, frames| frames.len() > 1);
    if series.is_empty() {
        return out.add(names::UNNAMED, vec![frames.iter().map(|frame| frame.1.clone()).collect()], None);
    }
    for (stem, mut frames) in series {
        // A packer lists them as they were packed, or with 10 before 2.
        frames.sort_by_key(|frame| frame.0);
        out.add(names::title(&stem), vec![frames.iter().map(|frame| frame.1.clone()).collect()], None)?;
    }
    Ok(())
}
