//! The little of H.264's framing that is needed to pass over a picture. In MP4 and Matroska a packet is a row of NAL
//! units, each after its length.

/// A packet that holds only an end of sequence. FFmpeg answers it with the picture that it is holding back for
/// reordering, and keeps its references.
pub const END_OF_SEQUENCE: [u8; 5] = [0, 0, 0, 1, 10];

const SLICE: u8 = 1;
/// Supplemental information, a delimiter and filler: nothing that a later picture needs.
const ASIDES: [u8; 3] = [6, 9, 12];

/// Whether `packet` holds a picture that no other is decoded from, and nothing else that counts.
pub fn is_disposable(mut packet: &[u8]) -> bool {
    let mut has_slice = false;
    while let Some((length, rest)) = packet.split_first_chunk() {
        let Some(([header, ..], rest)) = rest.split_at_checked(u32::from_be_bytes(*length) as usize) else {
            return false;
        };
        // With `nal_ref_idc` at 0, the header is the unit's type alone.
        if *header != SLICE && !ASIDES.contains(header) {
            return false;
        }
        (has_slice, packet) = (has_slice || *header == SLICE, rest);
    }
    has_slice && packet.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packet(headers: &[u8]) -> Vec<u8> {
        headers.iter().flat_map(|&header| [0, 0, 0, 3, header, 0xAA, 0xBB]).collect()
    }

    #[test]
    fn only_slices_that_nothing_refers_to_are_disposable() {
        assert!(is_disposable(&packet(&[0x01])) && is_disposable(&packet(&[0x09, 0x06, 0x01, 0x01])));
        // A reference slice, a keyframe's, a parameter set beside a slice, and no slice at all.
        for headers in [&[0x41][..], &[0x01, 0x21], &[0x65], &[0x68, 0x01], &[0x06], &[]] {
            assert!(!is_disposable(&packet(headers)), "{headers:x?}");
        }
    }

    #[test]
    fn a_packet_whose_lengths_do_not_add_up_is_kept() {
        let whole = packet(&[0x01, 0x01]);
        assert!((8..whole.len()).all(|length| !is_disposable(&whole[..length])));
    }
}
