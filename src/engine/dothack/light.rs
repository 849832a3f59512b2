//! The tracks of a distant or an omni light.

use super::track::{Track, forms_are_known};
use crate::base::Result;
use crate::engine::bytes::ByteReader;

pub const DISTANT: u16 = 0x0603;
pub const OMNI: u16 = 0x0609;

#[derive(Clone, Debug)]
pub struct LightTracks {
    pub reach: Reach,
    /// Red, green and blue, from 0 to 1.
    pub colour: Track<3>,
    pub intensity: Track<1>,
}

#[derive(Clone, Debug)]
pub enum Reach {
    /// It shines down its own z axis.
    Distant { degrees: Track<3> },
    /// It is full out to the first distance, and gone at the second.
    Omni { position: Track<3>, fade: [Track<1>; 2] },
}

impl LightTracks {
    /// With the index of the light. `None` for a record that is not laid out as in the first games.
    pub fn parse(kind: u16, record: &mut ByteReader) -> Option<(u32, Self)> {
        let (light, flags) = (record.read::<u32>("").ok()?, record.read::<u32>("").ok()?);
        let mut tracks = || -> Result<Self> {
            let place = Track::parse(record, flags, u32::from(kind == DISTANT))?;
            let colour = Track::parse_with(record, flags, 2, 4, |key| key.read("").map(colour))?;
            let intensity = Track::parse(record, flags, 3)?;
            let reach = match kind {
                DISTANT => Reach::Distant { degrees: place },
                _ => {
                    let fade = [Track::parse(record, flags, 4)?, Track::parse(record, flags, 5)?];
                    Reach::Omni { position: place, fade }
                }
            };
            Ok(Self { reach, colour, intensity })
        };
        Some((light, tracks().ok().filter(|_| forms_are_known(flags, 6))?))
    }
}

/// A last byte that is not zero makes the others hue, saturation and value.
fn colour([first, second, third, is_hsv]: [u8; 4]) -> [f32; 3] {
    let shares = [first, second, third].map(|byte| f32::from(byte) / 255.0);
    if is_hsv == 0 {
        return shares;
    }
    let (sixths, [_, saturation, value]) = (f32::from(first) * 6.0 / 256.0, shares);
    [5.0, 3.0, 1.0].map(|channel: f32| {
        let round_the_wheel = (channel + sixths) % 6.0;
        value * (1.0 - saturation * round_the_wheel.min(4.0 - round_the_wheel).clamp(0.0, 1.0))
    })
}
