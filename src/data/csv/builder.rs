//! Builds a column from one cell after another. Both readers fill their tables through it.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::data::{Column, DataType, NO_ROW, RowIds, Texts, Values, Vector};

/// A field's value as its column stores it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Null,
    Int(i64),
    Wide(i128),
    Double(f64),
    Text(&'a str),
}

pub struct ColumnBuilder {
    data_type: DataType,
    store: Store,
    /// Filled only as far as the last NULL. An encoded column marks NULLs in its ids.
    nulls: Vec<bool>,
    rows: usize,
}

enum Store {
    Ints(Vec<i64>),
    Wides(Vec<i128>),
    Doubles(Vec<f64>),
    Texts(Texts),
    Encoded(Dictionary),
}

struct Dictionary {
    texts: Texts,
    /// Each entry's index in `texts`, with its hash, which spares reading the text when the table grows.
    index: HashTable<(u32, u32)>,
    ids: Vec<u32>,
    /// The row count at which to judge whether encoding pays.
    review_at: usize,
}

impl ColumnBuilder {
    pub fn new(data_type: DataType, expected_rows: usize) -> Self {
        let store = match &data_type {
            DataType::String => Store::Encoded(Dictionary {
                texts: Texts::default(),
                index: HashTable::new(),
                ids: Vec::with_capacity(expected_rows),
                // Any earlier, a key with millions of values would look unique though each recurs many times.
                review_at: (expected_rows / 8).max(4096),
            }),
            floating if floating.is_floating() => Store::Doubles(Vec::with_capacity(expected_rows)),
            wide if wide.is_wide_decimal() => Store::Wides(Vec::with_capacity(expected_rows)),
            _ => Store::Ints(Vec::with_capacity(expected_rows)),
        };
        Self { data_type, store, nulls: Vec::new(), rows: 0 }
    }

    #[inline]
    pub fn push(&mut self, cell: Cell) {
        match (&mut self.store, cell) {
            (Store::Ints(values), Cell::Int(value)) => values.push(value),
            (Store::Wides(values), Cell::Wide(value)) => values.push(value),
            (Store::Doubles(values), Cell::Double(value)) => values.push(value),
            (Store::Texts(values), Cell::Text(text)) => values.push(text),
            (Store::Encoded(dictionary), Cell::Text(text)) => {
                dictionary.push(text);
                if dictionary.ids.len() >= dictionary.review_at {
                    self.flatten_if_nearly_unique();
                }
            }
            (_, Cell::Null) => self.push_null(),
            _ => unreachable!("{cell:?} is not a {}", self.data_type),
        }
        self.rows += 1;
    }

    fn push_null(&mut self) {
        match &mut self.store {
            Store::Ints(values) => values.push(0),
            Store::Wides(values) => values.push(0),
            Store::Doubles(values) => values.push(0.0),
            Store::Texts(values) => values.push(""),
            Store::Encoded(dictionary) => return dictionary.ids.push(NO_ROW),
        }
        self.nulls.resize(self.rows, false);
        self.nulls.push(true);
    }

    #[cold]
    fn flatten_if_nearly_unique(&mut self) {
        let Store::Encoded(dictionary) = &mut self.store else { return };
        dictionary.review_at = usize::MAX;
        let Dictionary { texts, ids, .. } = dictionary;
        if texts.len() > ids.len() / 20 * 19 {
            self.nulls = ids.iter().map(|&id| id == NO_ROW).collect();
            self.store =
                Store::Texts(ids.iter().map(|&id| if id == NO_ROW { "" } else { texts.get(id as usize) }).collect());
        }
    }

    pub fn finish(mut self) -> Column {
        let values = match self.store {
            Store::Ints(values) => Values::Ints(values),
            Store::Wides(values) => Values::Wides(values),
            Store::Doubles(values) => Values::Doubles(values),
            Store::Texts(values) => Values::Texts(values),
            Store::Encoded(Dictionary { texts, ids, .. }) => {
                let has_nulls = ids.contains(&NO_ROW);
                let dictionary = Vector::new(self.data_type, Values::Texts(texts), None);
                return Column::encoded(dictionary, RowIds::with_misses(ids, has_nulls));
            }
        };
        let nulls = (!self.nulls.is_empty()).then(|| {
            self.nulls.resize(self.rows, false);
            self.nulls
        });
        Vector::new(self.data_type, values, nulls).into()
    }
}

impl Dictionary {
    fn push(&mut self, text: &str) {
        // The table reads both ends of a 64-bit hash.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FixedState::default().hash_one(text) as u32;
        let is_same = |&(id, known): &(u32, u32)| known == hash && self.texts.get(id as usize) == text;
        let entry = self.index.entry(spread(hash), is_same, |&(_, known)| spread(known)).or_insert_with(|| {
            self.texts.push(text);
            (self.texts.len() as u32 - 1, hash)
        });
        self.ids.push(entry.get().0);
    }
}
