//! Filler text: made-up words, so that it compresses about as well as names and notes do.

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;

use super::unit;
use crate::data::{Column, DataType, NO_ROW, RowIds, Texts, Values, Vector};

const VOCABULARY: usize = 4096;
const CONSONANTS: &[u8; 16] = b"bcdfghklmnprstvz";
const VOWELS: &[u8; 4] = b"aeio";

/// Past `max_bytes` of text, values repeat.
pub fn column(width: usize, rows: usize, null_share: f64, max_bytes: usize, random: &mut Xoshiro256PlusPlus) -> Column {
    let word = |_| {
        let bits = random.next_u64();
        let syllable = |index: u64| {
            [CONSONANTS[(bits >> (8 * index)) as usize % 16], VOWELS[(bits >> (8 * index + 4)) as usize % 4]]
        };
        (0..2 + (bits >> 60) % 3).flat_map(syllable).map(char::from).chain([' ']).collect()
    };
    let vocabulary: Vec<String> = (0..VOCABULARY).map(word).collect();
    let mut texts = Texts::default();
    for _ in 0..rows.min(max_bytes / width.max(1)).max(1) {
        texts.push_with(|text| {
            let end = text.len() + width;
            while text.len() < end {
                text.push_str(&vocabulary[random.next_u64() as usize % VOCABULARY]);
            }
            text.truncate(end);
            if width > 0 && text.ends_with(' ') {
                text.replace_range(end - 1.., "s");
            }
        });
    }
    let ids = (0..rows)
        .map(|row| if null_share > 0.0 && unit(random) < null_share { NO_ROW } else { (row % texts.len()) as u32 })
        .collect();
    Column::encoded(
        Vector::new(DataType::String, Values::Texts(texts), None),
        RowIds::with_misses(ids, null_share > 0.0),
    )
}
