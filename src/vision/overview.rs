//! Every picture of a recording, reduced until only its layout is left. Two recordings of one scene are aligned by these.

use crate::base::Millis;
use crate::base::simd::vectorised;
use crate::footage::picture::Planar;
use crate::footage::timeline::Stamp;
use serde::{Deserialize, Serialize};

/// Columns and rows of cells, whatever the picture's shape.
pub const CELLS: [usize; 2] = [40, 30];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Overview {
    pub times: Vec<Millis>,
    /// The luma of each picture in turn.
    #[serde(with = "crate::footage::picture::as_base64")]
    levels: Vec<u8>,
}

impl Overview {
    pub fn push(&mut self, picture: &Planar, stamp: Stamp) {
        if stamp.damaged {
            return;
        }
        let ([width, height], luma) = (picture.size.map(|side| side as usize), picture.picture().planes[0]);
        let part = |nth: usize, cells: usize, side: usize| {
            nth * side / cells..((nth + 1) * side / cells).max(nth * side / cells + 1)
        };
        let mut sums = vec![0; width];
        for rows in (0..CELLS[1]).map(|row| part(row, CELLS[1], height)) {
            vectorised(
                #[inline(always)]
                || luma.column_sums([0, rows.start], rows.len(), &mut sums),
            );
            for columns in (0..CELLS[0]).map(|column| part(column, CELLS[0], width)) {
                let count = (rows.len() * columns.len()) as u32;
                self.levels
                    .push(((sums[columns].iter().map(|&sum| u32::from(sum)).sum::<u32>() + count / 2) / count) as u8);
            }
        }
        self.times.push(stamp.time);
    }

    pub fn picture(&self, nth: usize) -> &[u8] {
        &self.levels[nth * CELLS[0] * CELLS[1]..][..CELLS[0] * CELLS[1]]
    }

    /// The last picture taken by `time`, or else the first.
    pub fn at(&self, time: Millis) -> usize {
        self.times.partition_point(|&taken| taken <= time).saturating_sub(1)
    }
}
