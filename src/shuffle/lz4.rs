//! The length that liblz4's default compressor, which Spark's JNI codec calls, gives one block.
//! The Rust LZ4 crates search differently and come out several percent smaller.

const MIN_MATCH: usize = 4;

fn length_bytes(length: usize) -> usize {
    if length < 15 { 0 } else { 1 + (length - 15) / 255 }
}

pub fn compressed_length(input: &[u8]) -> usize {
    let word = |at: usize| u32::from_le_bytes([input[at], input[at + 1], input[at + 2], input[at + 3]]);
    let mut table = [0_u32; 8192];
    let mut swap_in = |at: usize| {
        std::mem::replace(&mut table[(word(at).wrapping_mul(2_654_435_761) >> 19) as usize], at as u32) as usize
    };
    let (mut output, mut anchor, mut at) = (0, 0, 1);
    let last_start = input.len().saturating_sub(11);
    'search: while input.len() >= 13 {
        let mut earlier = 0;
        for tries in 0.. {
            let step = if tries == 0 { 1 } else { (63 + tries) >> 6 };
            if at + step > last_start {
                break 'search;
            }
            earlier = swap_in(at);
            if word(earlier) == word(at) {
                break;
            }
            at += step;
        }
        while at > anchor && earlier > 0 && input[at - 1] == input[earlier - 1] {
            (at, earlier) = (at - 1, earlier - 1);
        }
        loop {
            let rest = input[at + MIN_MATCH..input.len() - 5].iter().zip(&input[earlier + MIN_MATCH..]);
            let extra = rest.take_while(|(a, b)| a == b).count();
            output += 3 + (at - anchor) + length_bytes(at - anchor) + length_bytes(extra);
            at += MIN_MATCH + extra;
            anchor = at;
            if at >= last_start {
                break 'search;
            }
            swap_in(at - 2);
            earlier = swap_in(at);
            if word(earlier) != word(at) {
                at += 1;
                break;
            }
        }
    }
    output + 1 + (input.len() - anchor) + length_bytes(input.len() - anchor)
}
