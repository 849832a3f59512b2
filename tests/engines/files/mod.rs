//! Writers of game files, which share no code with the readers.

pub mod act;
pub mod battle_fs;
pub mod ccs;
pub mod dat;
pub mod zzz;

fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}
