//! Turns key columns into small integers, so that joins and groups index arrays and hash each distinct value once.

use std::hash::Hash;

use foldhash::HashMap;

use super::{Column, NO_ROW, Values, Vector};
use crate::data::text::write_value;

/// Codes for the rows of one or two inputs, all below `count` or [`NO_ROW`].
pub struct Codes {
    pub sides: Vec<Vec<u32>>,
    pub count: usize,
}

/// Rows numbered by their key, in the order that keys first appear.
pub struct Groups {
    pub of_row: Vec<u32>,
    pub first_rows: Vec<u32>,
}

/// An array indexed by code may be this much longer than the rows that it serves before hashing is cheaper.
fn array_limit(rows: usize) -> u64 {
    (rows as u64 * 4).clamp(1 << 16, u64::from(u32::MAX) / 2)
}

/// The first input defines the codes. A value that only the second has gets [`NO_ROW`].
fn by_hashing<K: Hash + Eq>(mut sides: impl Iterator<Item = impl Iterator<Item = K>>) -> Codes {
    let mut known: HashMap<K, u32> = HashMap::default();
    let mut add = |key| {
        let next = known.len() as u32;
        *known.entry(key).or_insert(next)
    };
    let mut codes: Vec<Vec<u32>> = sides.next().map(|keys| keys.map(&mut add).collect()).into_iter().collect();
    codes.extend(sides.map(|keys| keys.map(|key| known.get(&key).copied().unwrap_or(NO_ROW)).collect()));
    Codes { sides: codes, count: known.len() }
}

/// Spark holds -0.0 equal to 0.0 and every NaN equal to every other.
pub fn canonical_bits(value: f64) -> u64 {
    if value.is_nan() { f64::NAN.to_bits() } else { (value + 0.0).to_bits() }
}

fn of_entries(sides: &[&Vector], rows: usize) -> Codes {
    let sides_iter = sides.iter();
    match &sides[0].values {
        Values::Ints(_) => {
            let (low, high) = sides[0].int_bounds();
            let range = high.abs_diff(low);
            if range >= array_limit(rows) {
                return by_hashing(sides_iter.map(|side| side.ints().iter().copied()));
            }
            let code = |value: &i64| {
                Some(value.wrapping_sub(low) as u64).filter(|&code| code <= range).map_or(NO_ROW, |code| code as u32)
            };
            Codes {
                sides: sides_iter.map(|side| side.ints().iter().map(code).collect()).collect(),
                count: range as usize + 1,
            }
        }
        Values::Wides(_) => by_hashing(sides_iter.map(|side| side.wides().iter().copied())),
        Values::Doubles(_) => {
            by_hashing(sides_iter.map(|side| side.doubles().iter().map(|&value| canonical_bits(value))))
        }
        Values::Texts(_) => by_hashing(sides_iter.map(|side| side.texts().iter())),
        Values::Lists(_) => by_hashing(sides_iter.map(|side| (0..side.len()).map(|index| list_key(side, index)))),
    }
}

fn list_key(lists: &Vector, index: usize) -> Vec<Option<String>> {
    let items = &lists.lists().items;
    let item_text = |item| {
        let mut text = String::new();
        (!items.is_null(item)).then(|| write_value(&mut text, items, item)).map(|()| text)
    };
    lists.lists().range(index).map(item_text).collect()
}

impl Codes {
    pub fn one(codes: Vec<u32>, count: usize) -> Self {
        Self { sides: vec![codes], count }
    }

    /// NULL gets a code of its own if `null_is_value`, and else [`NO_ROW`].
    fn of_column(sides: &[&Column], null_is_value: bool) -> Self {
        let sides: Vec<_> = sides.iter().map(|column| column.trimmed()).collect();
        let rows = sides.iter().map(Column::len).sum();
        let entries = of_entries(&sides.iter().map(|column| &*column.dictionary).collect::<Vec<_>>(), rows);
        let has_null_code = null_is_value && sides[0].may_be_null();
        let null = if has_null_code { entries.count as u32 } else { NO_ROW };
        let per_row = |(mut codes, column): (Vec<u32>, &Column)| {
            for (code, _) in
                codes.iter_mut().zip(column.dictionary.nulls.iter().flatten()).filter(|(_, is_null)| **is_null)
            {
                *code = null;
            }
            column.per_row(codes, null)
        };
        Self {
            count: entries.count + usize::from(has_null_code),
            sides: entries.sides.into_iter().zip(&sides).map(per_row).collect(),
        }
    }

    /// Codes for the pairs of `self` and `next`.
    pub fn and(mut self, next: Self) -> Self {
        let rows = self.sides.iter().map(Vec::len).sum();
        if self.count as u64 * next.count as u64 <= array_limit(rows) {
            for (codes, more) in self.sides.iter_mut().zip(&next.sides) {
                for (code, &low) in codes.iter_mut().zip(more) {
                    *code = if *code == NO_ROW || low == NO_ROW {
                        NO_ROW
                    } else {
                        code.wrapping_mul(next.count as u32).wrapping_add(low)
                    };
                }
            }
            return Self { sides: self.sides, count: self.count * next.count };
        }
        let pairs = || self.sides.iter().zip(&next.sides).map(|(high, low)| high.iter().zip(low));
        let mut combined =
            by_hashing(pairs().map(|side| side.map(|(&high, &low)| u64::from(high) << 32 | u64::from(low))));
        for (codes, side) in combined.sides.iter_mut().zip(pairs()) {
            for (code, _) in codes.iter_mut().zip(side).filter(|(_, (high, low))| **high == NO_ROW || **low == NO_ROW) {
                *code = NO_ROW;
            }
        }
        combined
    }

    /// For a join. A row with a NULL in its key, or whose key the first input lacks, may get [`NO_ROW`].
    pub fn matching(keys: [&[Column]; 2], rows: [usize; 2]) -> Self {
        let columns = keys[0].iter().zip(keys[1]).map(|(first, second)| Self::of_column(&[first, second], false));
        columns.reduce(Self::and).unwrap_or_else(|| Self { sides: rows.map(|rows| vec![0; rows]).into(), count: 1 })
    }
}

impl Groups {
    pub fn by(keys: &[Column], rows: usize) -> Self {
        Self::within(None, keys, rows)
    }

    /// Groups by `keys` inside each of the `outer` codes.
    pub fn within(outer: Option<Codes>, keys: &[Column], rows: usize) -> Self {
        let columns = outer.into_iter().chain(keys.iter().map(|key| Codes::of_column(&[key], true)));
        let mut codes = columns.reduce(Codes::and).unwrap_or_else(|| Codes::one(vec![0; rows], 1));
        let (mut of_row, mut first_rows) = (codes.sides.swap_remove(0), Vec::new());
        // Zero marks an unseen code, so that the table starts as untouched zeroed memory.
        let mut group_of_code = vec![0_u32; codes.count];
        for (row, code) in of_row.iter_mut().enumerate() {
            let group = &mut group_of_code[*code as usize];
            if *group == 0 {
                first_rows.push(row as u32);
                *group = first_rows.len() as u32;
            }
            *code = *group - 1;
        }
        Self { of_row, first_rows }
    }

    pub fn count(&self) -> usize {
        self.first_rows.len()
    }

    /// The total of `amounts`, one per row, in each group.
    pub fn sum(&self, amounts: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut totals = vec![0.0; self.count()];
        self.of_row.iter().zip(amounts).for_each(|(&group, amount)| totals[group as usize] += amount);
        totals
    }

    pub fn sizes(&self) -> Vec<f64> {
        self.sum(std::iter::repeat(1.0))
    }
}

/// The rows of each code, in their order.
pub struct Buckets {
    starts: Vec<u32>,
    pub rows: Vec<u32>,
}

impl Buckets {
    /// Rows whose code is [`NO_ROW`] are left out.
    pub fn new(codes: &[u32], count: usize) -> Self {
        let mut starts = vec![0_u32; count + 1];
        codes.iter().filter(|&&code| code != NO_ROW).for_each(|&code| starts[code as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut rows = vec![0; total as usize];
        for (row, &code) in codes.iter().enumerate().rev().filter(|(_, code)| **code != NO_ROW) {
            starts[code as usize] -= 1;
            rows[starts[code as usize] as usize] = row as u32;
        }
        Self { starts, rows }
    }

    pub fn range(&self, code: u32) -> std::ops::Range<usize> {
        if code == NO_ROW { 0..0 } else { self.starts[code as usize] as usize..self.starts[code as usize + 1] as usize }
    }

    pub fn get(&self, code: u32) -> &[u32] {
        &self.rows[self.range(code)]
    }
}
