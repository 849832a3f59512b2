//! A value that is absent, fixed or keyed over an animation's frames.

use crate::base::Result;
use crate::engine::bytes::ByteReader;

/// Time is counted in this many parts of a frame.
pub const FRAME: u32 = 256;

/// Keys of a frame and a value. None is an absent track, and one a fixed value.
#[derive(Clone, Debug, Default)]
pub struct Track<const N: usize>(Vec<(u32, [f32; N])>);

fn floats<const N: usize>(reader: &mut ByteReader, what: &str) -> Result<[f32; N]> {
    let mut values = [0.0; N];
    for value in &mut values {
        *value = reader.read::<f32>(what)?;
    }
    Ok(values)
}

/// Whether the first `tracks` three-bit fields of `flags` are all forms that the first games have.
pub fn forms_are_known(flags: u32, tracks: u32) -> bool {
    (0..tracks).all(|track| (flags >> (3 * track)) & 7 <= 2)
}

impl<const N: usize> Track<N> {
    /// The track whose form is field number `field` of `flags`.
    pub fn parse(reader: &mut ByteReader, flags: u32, field: u32) -> Result<Self> {
        Self::parse_with(reader, flags, field, 4 * N, |reader| floats(reader, "a track"))
    }

    /// The same, for values that take `size` bytes and are read by `value`.
    pub fn parse_with(
        reader: &mut ByteReader,
        flags: u32,
        field: u32,
        size: usize,
        value: impl Fn(&mut ByteReader) -> Result<[f32; N]>,
    ) -> Result<Self> {
        Ok(Self(match (flags >> (3 * field)) & 7 {
            0 => Vec::new(),
            1 => vec![(0, value(reader)?)],
            _ => (0..reader.count(4 + size, "a track's key count")?)
                .map(|_| Ok((reader.read::<u32>("a key")?, value(reader)?)))
                .collect::<Result<_>>()?,
        }))
    }

    pub fn keys(&self) -> usize {
        self.0.len()
    }

    /// The keys on either side of `time`, and how far it is from the first to the second.
    pub fn around(&self, time: u32) -> Option<([f32; N], [f32; N], f32)> {
        let (&(first_frame, first), &(_, last)) = (self.0.first()?, self.0.last()?);
        let Some(mut left) = time.checked_sub(first_frame.saturating_mul(FRAME)) else {
            return Some((first, first, 0.0));
        };
        for pair in self.0.windows(2) {
            // Real files have keys that go back in time. In the game the length then wraps, and never runs out.
            let length = pair[1].0.wrapping_sub(pair[0].0).wrapping_mul(FRAME);
            if left < length {
                return Some((pair[0].1, pair[1].1, left as f32 / length as f32));
            }
            left -= length;
        }
        Some((last, last, 0.0))
    }

    pub fn linear(&self, time: u32, absent: [f32; N]) -> [f32; N] {
        let between =
            |(from, to, share): ([f32; N], [f32; N], f32)| std::array::from_fn(|i| from[i] + (to[i] - from[i]) * share);
        self.around(time).map_or(absent, between)
    }
}
