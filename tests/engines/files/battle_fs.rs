use super::words;

pub const STORED: u32 = 0;
pub const LZSS: u32 = 1;
pub const LZ4: u32 = 2;

/// The .fs, .fi and .fl of files given as a name, the contents and how to pack them.
pub fn archive(files: &[(&str, &[u8], impl Into<u32> + Copy)]) -> [Vec<u8>; 3] {
    let [mut data, mut index, mut list] = [Vec::new(), Vec::new(), Vec::new()];
    for &(name, bytes, method) in files {
        index.extend(words([bytes.len() as u32, data.len() as u32, method.into()]));
        list.extend(format!("C:\\ff8\\Data\\eng\\battle\\{name}\r\n").bytes());
        data.extend(match method.into() {
            LZSS => lzss(bytes),
            LZ4 => lz4(bytes),
            STORED => bytes.to_vec(),
            other => panic!("there is no method {other}"),
        });
    }
    [data, index, list]
}

fn lz4(bytes: &[u8]) -> Vec<u8> {
    let mut block = vec![0; lz4_flex::block::get_maximum_output_size(bytes.len())];
    let length = lz4_flex::block::compress_into(bytes, &mut block).unwrap();
    [&words([8 + length as u32]), b"4ZL_".as_slice(), &words([bytes.len() as u32]), &block[..length]].concat()
}

/// Greedy, with the packed length in front.
fn lzss(bytes: &[u8]) -> Vec<u8> {
    let (mut items, mut at) = (Vec::new(), 0usize);
    while at < bytes.len() {
        let run = |from: usize| (0..18).take_while(|&i| bytes.get(at + i) == Some(&bytes[from + i])).count();
        let best = (at.saturating_sub(4000)..at).map(|from| (run(from), from)).max().filter(|best| best.0 >= 3);
        items.push(best.map_or(vec![bytes[at]], |(length, from)| {
            let slot = (0xFEE + from) % 4096;
            vec![slot as u8, (slot >> 8 << 4 | (length - 3)) as u8]
        }));
        at += best.map_or(1, |best| best.0);
    }
    let block = |eight: &[Vec<u8>]| {
        let flags = eight.iter().rev().fold(0, |flags, item| flags << 1 | u8::from(item.len() == 1));
        [vec![flags], eight.concat()].concat()
    };
    let packed = Vec::from_iter(items.chunks(8).flat_map(block));
    [words([packed.len() as u32]), packed].concat()
}
