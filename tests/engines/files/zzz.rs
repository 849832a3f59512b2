use super::words;

/// Each file is its path and its contents.
pub fn zzz(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut table = words([files.len() as u32]);
    let mut offset = 4 + files.iter().map(|file| 16 + file.0.len() as u32).sum::<u32>();
    for (path, bytes) in files {
        table
            .extend([words([path.len() as u32]), path.clone().into(), words([offset, 0, bytes.len() as u32])].concat());
        offset += bytes.len() as u32;
    }
    table.into_iter().chain(files.iter().flat_map(|file| file.1.clone())).collect()
}
