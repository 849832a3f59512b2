//! How a GRF scrambles files and old names: by one round of DES with no key, which no cipher library offers.

const BLOCK: usize = 8;
/// So many blocks at a file's start all go through the round.
const OPENING_BLOCKS: usize = 20;

/// The tables of FIPS 46-3. A row of a box is sixteen nibbles, and bits count from 1 at the top.
const BOXES: [[u64; 4]; 8] = [
    [0xE4D1_2FB8_3A6C_5907, 0x0F74_E2D1_A6CB_9538, 0x41E8_D62B_FC97_3A50, 0xFC82_4917_5B3E_A06D],
    [0xF18E_6B34_972D_C05A, 0x3D47_F28E_C01A_69B5, 0x0E7B_A4D1_58C6_932F, 0xD8A1_3F42_B67C_05E9],
    [0xA09E_63F5_1DC7_B428, 0xD709_346A_285E_CBF1, 0xD649_8F30_B12C_5AE7, 0x1AD0_6987_4FE3_B52C],
    [0x7DE3_069A_1285_BC4F, 0xD8B5_6F03_472C_1AE9, 0xA690_CB7D_F13E_5284, 0x3F06_A1D8_945B_C72E],
    [0x2C41_7AB6_853F_D0E9, 0xEB2C_47D1_50FA_3986, 0x421B_AD78_F9C5_630E, 0xB8C7_1E2D_6F09_A453],
    [0xC1AF_9268_0D34_E75B, 0xAF42_7C95_61DE_0B38, 0x9EF5_28C3_704A_1DB6, 0x432C_95FA_BE17_608D],
    [0x4B2E_F08D_3C97_5A61, 0xD0B7_491A_E35C_2F86, 0x14BD_C37E_AF68_0592, 0x6BD8_14A7_950F_E23C],
    [0xD284_6FB1_A93E_50C7, 0x1FD8_A374_C56B_0E92, 0x7B41_9CE2_06AD_F358, 0x21E7_4A8D_FC90_356B],
];
const AFTER_BOXES: [u32; 32] = [
    16, 7, 20, 21, 29, 12, 28, 17, 1, 15, 23, 26, 5, 18, 31, 10, 2, 8, 24, 14, 32, 27, 3, 9, 19, 13, 30, 6, 22, 11, 4,
    25,
];
/// The first column of the initial permutation. Each row goes down by eights.
const INITIAL_ROWS: [usize; 8] = [58, 60, 62, 64, 57, 59, 61, 63];

/// The values that trade places in the last byte of a shuffled block.
const TRADED: [[u8; 2]; 7] =
    [[0x00, 0x2B], [0x01, 0x68], [0x48, 0x77], [0x60, 0xFF], [0x6C, 0x80], [0xB9, 0xC0], [0xEB, 0xFE]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Start,
    Throughout,
}

/// It is its own inverse, since the halves are not swapped.
pub fn round(block: [u8; BLOCK]) -> [u8; BLOCK] {
    let shift_of_source = |bit: usize| 64 - (INITIAL_ROWS[bit / 8] - 8 * (bit % 8));
    let stored = u64::from_be_bytes(block);
    let right = (32..64).fold(0, |half, bit| half << 1 | (stored >> shift_of_source(bit) & 1) as u32);
    let mut boxed = 0;
    for (nth, rows) in (0..).zip(BOXES) {
        let six = right.rotate_left(4 * nth + 5) & 0x3F;
        let (row, column) = (six >> 4 & 2 | six & 1, six >> 1 & 0xF);
        boxed = boxed << 4 | rows[row as usize] >> (60 - 4 * column) & 0xF;
    }
    // Only the left half changes, and the final permutation puts each of its bits back where it came from.
    let flips = AFTER_BOXES.iter().enumerate().map(|(bit, from)| (boxed >> (32 - from) & 1) << shift_of_source(bit));
    flips.fold(stored, |block, flip| block ^ flip).to_be_bytes()
}

/// `bytes` are padded to whole blocks, and `packed_size` is their length before that.
pub fn undo(bytes: &mut [u8], extent: Extent, packed_size: u64) {
    let cycle = match packed_size.checked_ilog10().unwrap_or(0) as usize + 1 {
        ..3 => 3,
        digits @ 3..5 => digits + 1,
        digits @ 5..7 => digits + 9,
        digits => digits + 15,
    };
    let mut others = 0usize;
    for (number, block) in bytes.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        if number >= OPENING_BLOCKS && extent == Extent::Start {
            break;
        }
        if number < OPENING_BLOCKS || number.is_multiple_of(cycle) {
            *block = round(*block);
            continue;
        }
        if others > 0 && others.is_multiple_of(7) {
            *block = [3, 4, 6, 0, 1, 2, 5, 7].map(|from| block[from]);
            let pair = TRADED.iter().find(|pair| pair.contains(&block[7]));
            block[7] ^= pair.map_or(0, |[one, other]| one ^ other);
        }
        others += 1;
    }
}

/// A path in the table of version 1.x, with the NULs that pad it.
pub fn name(stored: &[u8]) -> Vec<u8> {
    stored.as_chunks::<BLOCK>().0.iter().flat_map(|block| round(block.map(|byte| byte.rotate_left(4)))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_round_gives_what_other_readers_give() {
        assert_eq!(round([0; 8]), [0x04, 0x04, 0x01, 0x55, 0x55, 0x01, 0x54, 0x55]);
        assert_eq!(round([0, 1, 2, 3, 4, 5, 6, 7]), [0x04, 0x05, 0x07, 0x17, 0x41, 0x14, 0x52, 0x52]);
    }

    #[test]
    fn every_row_of_every_box_has_each_value_once() {
        for row in BOXES.as_flattened() {
            assert_eq!((0..16).fold(0u16, |seen, nth| seen | 1 << (row >> (4 * nth) & 0xF)), u16::MAX);
        }
    }
}
