//! Sorting. Keys of any type and number become one integer per row that compares as they do.

use std::cmp::Ordering;

use super::codes::canonical_bits;
use super::{Column, Values, Vector};

#[derive(Clone, Debug)]
pub struct SortKey {
    pub column: Column,
    pub descending: bool,
    pub nulls_first: bool,
}

/// One number per row, none above `max`. Equal keys give equal numbers.
#[derive(Clone)]
pub struct Ranks {
    pub of_row: Vec<u64>,
    pub max: u64,
}

fn ordered_bits(value: f64) -> u64 {
    let bits = canonical_bits(value);
    if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }
}

/// Spark's order of two entries: NULL first, NaN last, strings by their bytes.
pub fn compare_entries(vector: &Vector, a: usize, b: usize) -> Ordering {
    vector.is_null(b).cmp(&vector.is_null(a)).then_with(|| match &vector.values {
        Values::Ints(values) => values[a].cmp(&values[b]),
        Values::Wides(values) => values[a].cmp(&values[b]),
        Values::Doubles(values) => ordered_bits(values[a]).cmp(&ordered_bits(values[b])),
        Values::Texts(values) => values.get(a).cmp(values.get(b)),
        Values::Lists(lists) => {
            let items = lists.range(a).zip(lists.range(b)).map(|(a, b)| compare_entries(&lists.items, a, b));
            items.fold(Ordering::Equal, Ordering::then).then(lists.range(a).len().cmp(&lists.range(b).len()))
        }
    })
}

impl Ranks {
    /// Numbers rows 0, 1, ... given their `order` and whether two neighbours in it tie.
    fn dense(order: &[u32], tie: impl Fn(usize, usize) -> bool) -> Self {
        let (mut of_row, mut max) = (vec![0; order.len()], 0);
        for pair in order.windows(2) {
            max += u64::from(!tie(pair[0] as usize, pair[1] as usize));
            of_row[pair[1] as usize] = max;
        }
        Self { of_row, max }
    }

    fn compacted(self) -> Self {
        Self::dense(&self.sorted_rows(), |a, b| self.of_row[a] == self.of_row[b])
    }

    fn of_entries(vector: &Vector) -> Self {
        match &vector.values {
            Values::Ints(values) => {
                let (low, high) = vector.int_bounds();
                Self { of_row: values.iter().map(|value| value.abs_diff(low)).collect(), max: high.abs_diff(low) }
            }
            Values::Doubles(values) => {
                Self { of_row: values.iter().map(|&value| ordered_bits(value)).collect(), max: u64::MAX - 1 }
            }
            _ => {
                let mut order: Vec<u32> = (0..vector.len() as u32).collect();
                order.sort_unstable_by(|&a, &b| compare_entries(vector, a as usize, b as usize));
                Self::dense(&order, |a, b| compare_entries(vector, a, b).is_eq())
            }
        }
    }

    fn of_key(key: &SortKey) -> Self {
        let column = key.column.trimmed();
        let entries = Self::of_entries(&column.dictionary);
        let Self { mut of_row, max } = if entries.max == u64::MAX { entries.compacted() } else { entries };
        let null = if key.nulls_first { 0 } else { max + 1 };
        for (entry, rank) in of_row.iter_mut().enumerate() {
            let directed = if key.descending { max - *rank } else { *rank };
            *rank = if column.dictionary.is_null(entry) { null } else { directed + u64::from(key.nulls_first) };
        }
        Self { of_row: column.per_row(of_row, null), max: max + 1 }
    }

    pub fn of(keys: &[SortKey], rows: usize) -> Self {
        keys.iter().map(Self::of_key).reduce(Self::then).unwrap_or_else(|| Self { of_row: vec![0; rows], max: 0 })
    }

    pub fn of_codes(codes: &[u32], count: usize) -> Self {
        Self { of_row: codes.iter().map(|&code| code.into()).collect(), max: count as u64 }
    }

    /// Orders by `self`, and its ties by `next`.
    pub fn then(mut self, mut next: Self) -> Self {
        let combined = |high: u64, low: u64| high.checked_mul(low.checked_add(1)?)?.checked_add(low);
        loop {
            match combined(self.max, next.max) {
                Some(max) => {
                    self.of_row
                        .iter_mut()
                        .zip(&next.of_row)
                        .for_each(|(high, low)| *high = *high * (next.max + 1) + low);
                    return Self { of_row: self.of_row, max };
                }
                None if self.max > next.max => self = self.compacted(),
                None => next = next.compacted(),
            }
        }
    }

    /// The rows in order; ties keep theirs.
    pub fn sorted_rows(&self) -> Vec<u32> {
        let row_bits = usize::BITS - self.of_row.len().leading_zeros();
        if self.max.leading_zeros() >= row_bits {
            let mut packed: Vec<u64> = self.of_row.iter().zip(0..).map(|(rank, row)| rank << row_bits | row).collect();
            packed.sort_unstable();
            return packed.into_iter().map(|key| (key & ((1 << row_bits) - 1)) as u32).collect();
        }
        let mut pairs: Vec<(u64, u32)> = self.of_row.iter().copied().zip(0..).collect();
        pairs.sort_unstable();
        pairs.into_iter().map(|(_, row)| row).collect()
    }

    /// The first `count` of [`Self::sorted_rows`], without sorting the rest.
    pub fn first_rows(&self, count: usize) -> Vec<u32> {
        let mut pairs: Vec<(u64, u32)> = self.of_row.iter().copied().zip(0..).collect();
        if count < pairs.len() {
            pairs.select_nth_unstable(count);
            pairs.truncate(count);
        }
        pairs.sort_unstable();
        pairs.into_iter().map(|(_, row)| row).collect()
    }
}
