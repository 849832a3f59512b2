//! Reduces a patch to a signature: the mean luma and the colour of each 2 x 2 cell that is to be looked at.

use crate::base::{Region, Result};
use crate::footage::picture::Planar;
use crate::vision::patch_store::{Entry, PatchStore};
use std::ops::Range;

/// Signatures of the entries of a store.
pub struct Signatures<'a> {
    pub store: &'a PatchStore,
    view: Region,
    /// For each cell, where a patch has its four lumas and its two colour values.
    cells: Vec<[u16; 6]>,
}

/// Consecutive signatures, held in memory to learn from.
pub struct Sample {
    pub entries: Vec<Entry>,
    pub width: usize,
    values: Vec<u8>,
}

impl<'a> Signatures<'a> {
    pub fn new(store: &'a PatchStore, region: Region, ignore: &[Region]) -> Self {
        let view = store.within_patch(region).unwrap_or(Region::whole(store.size()));
        let masks: Vec<Region> = ignore.iter().filter_map(|&mask| store.within_patch(mask)).collect();
        let [width, height] = store.size();
        let (columns, rows) = (width.div_ceil(2), height.div_ceil(2));
        let looked_at = |cell: u32| {
            let (x, y) = (cell % columns * 2, cell / columns * 2);
            let covers = |region: &Region| region.overlap([x, y, 2, 2].into()).is_some();
            let (right, top, bottom) = ((x + 1).min(width - 1), y * width, (y + 1).min(height - 1) * width);
            let u = width * height + cell;
            let sources = [top + x, top + right, bottom + x, bottom + right, u, u + columns * rows];
            (covers(&view) && !masks.iter().any(covers)).then(|| sources.map(|at| at as u16))
        };
        Self { cells: (0..columns * rows).filter_map(looked_at).collect(), store, view }
    }

    /// The part of an entry's patch that is looked at.
    pub fn viewed(&self, entry: usize) -> Result<Planar> {
        Ok(self.store.patch(entry)?.picture().crop(self.view, 1))
    }

    pub fn of(&self, entry: usize) -> Result<Vec<u8>> {
        Ok(self.of_patch(&self.store.patch(entry)?))
    }

    pub fn of_patch(&self, Planar { bytes, .. }: &Planar) -> Vec<u8> {
        let values = |cell: &[u16; 6]| {
            let at = |source: usize| bytes[usize::from(cell[source])];
            let luma = u16::from(at(0)) + u16::from(at(1)) + u16::from(at(2)) + u16::from(at(3));
            [((luma + 2) / 4) as u8, at(4), at(5)]
        };
        self.cells.iter().map(values).collect::<Vec<_>>().into_flattened()
    }

    pub fn sample(&self, entries: Range<usize>) -> Result<Sample> {
        let width = 3 * self.cells.len();
        let mut values = Vec::with_capacity(entries.len() * width);
        for entry in entries.clone() {
            values.extend(self.of(entry)?);
        }
        Ok(Sample { entries: self.store.entries[entries].to_vec(), width, values })
    }
}

impl Sample {
    /// `rows` are equally long, and one for each entry.
    pub fn new<'a>(rows: impl IntoIterator<Item = (Entry, impl AsRef<[u8]> + 'a)>) -> Self {
        let mut sample = Self { entries: Vec::new(), width: 0, values: Vec::new() };
        for (entry, row) in rows {
            sample.entries.push(entry);
            sample.width = row.as_ref().len();
            sample.values.extend(row.as_ref());
        }
        sample
    }

    pub fn row(&self, index: usize) -> &[u8] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.entries.len()).map(|index| self.row(index))
    }

    /// What must be added to one row to give another.
    pub fn step(&self, from: usize, to: usize) -> Vec<f32> {
        self.row(to).iter().zip(self.row(from)).map(|(&to, &from)| f32::from(to) - f32::from(from)).collect()
    }
}
