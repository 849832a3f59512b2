use super::words;

/// A frame of one layer: its image, and how far to the right it is drawn.
pub type Frame = (i32, i32);

/// Frames that show images 0, 1, 2 and so on.
pub fn numbered(count: i32) -> Vec<Frame> {
    (0..count).map(|image| (image, 0)).collect()
}

/// Each clip is its frames and its delay. Where the version has them, there is an event and each frame has an anchor.
pub fn act(minor: u8, clips: &[(Vec<Frame>, f32)]) -> Vec<u8> {
    let from = |first: u8, values: &[u32]| if minor >= first { words(values.to_vec()) } else { Vec::new() };
    let one = 1f32.to_bits();
    let mut bytes = [b"AC".as_slice(), &[minor, 2], &(clips.len() as u16).to_le_bytes(), &[0x77; 10]].concat();
    for (frames, _) in clips {
        bytes.extend(words([frames.len() as u32]));
        for &(image, x) in frames {
            bytes.extend([0x55; 32]);
            bytes.extend(words([1, x as u32, 0, image as u32, 0, u32::MAX, one]));
            let event_past_the_table = words([12345]);
            bytes.extend([from(4, &[one]), words([0, 0]), from(5, &[2, 2]), event_past_the_table].concat());
            bytes.extend(from(3, &[1, 0, 3, 4, 0]));
        }
    }
    bytes.extend(from(1, &[1, 0xB8F3, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    bytes.extend(from(2, &clips.iter().map(|(_, delay)| delay.to_bits()).collect::<Vec<_>>()));
    bytes
}

/// Version 2.1, of 2 × 2 images given as their coded bytes. Index n is the grey n.
pub fn spr(images: &[&[u8]]) -> Vec<u8> {
    let mut bytes = vec![b'S', b'P', 1, 2, images.len() as u8, 0, 0, 0];
    for coded in images {
        bytes.extend([2, 0, 2, 0, coded.len() as u8, 0].iter().chain(*coded));
    }
    bytes.extend((0..=255).flat_map(|grey| [grey; 4]));
    bytes
}
