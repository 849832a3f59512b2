//! One opcode of a sequence's byte code: how long it is, and what it does to timing.

use crate::base::Result;
use crate::engine::bytes::{ByteReader, damage};
use std::cmp::Ordering::{self, Equal, Greater, Less};

const WHAT: &str = "an opcode";
const END_OF_LIST: u8 = 0xFF;
/// How the value has to compare with zero, for each of the seven jumps.
const CONDITIONS: [&[Ordering]; 7] =
    [&[Less, Equal, Greater], &[Greater], &[Greater, Equal], &[Equal], &[Less, Greater], &[Less, Equal], &[Less]];
const OPERATORS: [Operator; 9] = {
    use Operator::*;
    [Set, Add, Subtract, Multiply, Divide, And, Or, Xor, Remainder]
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opcode {
    /// Any byte below 80, which waits for the animation, or A0, which does not.
    Start { animation: u8, waits: bool },
    /// 95: back to the entity's own place.
    Home,
    /// 9A: this sequence also runs, from its start, on every tick. 0 is none.
    Background(u8),
    /// A1
    Yield,
    /// A2
    End,
    /// A3
    MakeBase,
    /// A4
    Finish,
    /// A7
    Goto(u8),
    /// A9
    Freeze,
    /// AB
    Scan,
    /// AC: the sequence ends with this tick.
    Leave,
    /// B9
    Delay(u8),
    /// BA
    Advance,
    /// C0 to E3
    Compute(Operator, Operand),
    /// E4, which never moves on to the next opcode.
    Hang,
    /// E5
    Store(u8),
    /// E6 to F3. It is counted from the opcode's own first byte.
    Jump { when: &'static [Ordering], by: i16 },
    /// A sound, an effect, or something done to another entity.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Set,
    Add,
    Subtract,
    Multiply,
    Divide,
    And,
    Or,
    Xor,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Number(i16),
    Variable(u8),
}

impl Operator {
    /// `None` for a division that would crash the game.
    pub fn apply(self, value: i32, operand: i32) -> Option<i32> {
        match self {
            Self::Set => Some(operand),
            Self::Add => Some(value.wrapping_add(operand)),
            Self::Subtract => Some(value.wrapping_sub(operand)),
            Self::Multiply => Some(value.wrapping_mul(operand)),
            Self::Divide => value.checked_div(operand),
            Self::And => Some(value & operand),
            Self::Or => Some(value | operand),
            Self::Xor => Some(value ^ operand),
            Self::Remainder => value.checked_rem(operand),
        }
    }
}

impl Opcode {
    pub fn read(reader: &mut ByteReader) -> Result<Self> {
        let (at, code) = (reader.offset(), byte(reader)?);
        Ok(match code {
            ..0x80 => Self::Start { animation: code, waits: true },
            0x95 => Self::Home,
            0x9A => Self::Background(byte(reader)?),
            0xA0 => Self::Start { animation: byte(reader)?, waits: false },
            0xA1 => Self::Yield,
            0xA2 => Self::End,
            0xA3 => Self::MakeBase,
            0xA4 => Self::Finish,
            0xA7 => Self::Goto(byte(reader)?),
            0xA9 => Self::Freeze,
            0xAB => reader.take(2, WHAT).and(Ok(Self::Scan))?,
            0xAC => byte(reader).and(Ok(Self::Leave))?,
            0xB9 => Self::Delay(byte(reader)?),
            0xBA => Self::Advance,
            0x80..0xC0 => skip_parameters(code, reader).and(Ok(Self::Other))?,
            0xC0..0xE4 => {
                let operand = match code & 3 {
                    0 => Operand::Number(reader.read(WHAT)?),
                    1 => Operand::Number((byte(reader)? as i8).into()),
                    2 => Operand::Number(byte(reader)?.into()),
                    _ => Operand::Variable(byte(reader)?),
                };
                Self::Compute(OPERATORS[usize::from(code - 0xC0) / 4], operand)
            }
            0xE4 => Self::Hang,
            0xE5 => Self::Store(byte(reader)?),
            0xE6..0xED => Self::Jump { when: CONDITIONS[usize::from(code - 0xE6)], by: (byte(reader)? as i8).into() },
            0xED..0xF4 => Self::Jump { when: CONDITIONS[usize::from(code - 0xED)], by: reader.read(WHAT)? },
            0xF4.. => return Err(damage(at, format!("a sequence has the unknown opcode {code:02X}"))),
        })
    }
}

fn byte(reader: &mut ByteReader) -> Result<u8> {
    reader.read(WHAT)
}

fn skip_parameters(code: u8, reader: &mut ByteReader) -> Result<()> {
    let length = match code {
        0x80 | 0x81 | 0x83 | 0x84 | 0x90 | 0x92 | 0xA5 | 0xA8 | 0xAF | 0xBC | 0xBE | 0xBF => 1,
        0x91 | 0x93 | 0x9B | 0x9E | 0xBD => 2,
        0x96 => 3,
        0xAD => 4,
        0xAE => 5,
        0xA6 => 9,
        // A sound and its flags, one of which adds a mask of channels.
        0x97 | 0x98 | 0xB5 | 0xB6 | 0xB8 => u32::from(reader.read::<[u8; 2]>(WHAT)?[1] & 2 != 0),
        // An effect and its flags: three that add a byte each, then a bone, any bone, or a place.
        0xB0 | 0xB4 => {
            let [_, flags]: [u8; 2] = reader.read(WHAT)?;
            let place = [(0x08, 1), (0x10, 0), (0x40, 6)].into_iter().find(|(flag, _)| flags & flag != 0);
            (flags & 7).count_ones() + place.map_or(0, |(_, length)| length)
        }
        // A list of delays, in the first two after a bone.
        0x99 | 0xB1 | 0x9F => {
            reader.take(usize::from(code != 0x9F), WHAT)?;
            1 + reader.rest().iter().take_while(|&&byte| byte != END_OF_LIST).count() as u32
        }
        _ => 0,
    };
    reader.take(length as usize, WHAT).map(drop)
}
