//! Reading columns: a value at a time, or as slices of numbers.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use crate::data::{Column, DataType, NO_ROW, Value, Values, Vector, text};

/// One stored value.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub vector: &'a Vector,
    pub index: usize,
}

pub(super) struct Reader<'a> {
    vector: &'a Vector,
    ids: Option<&'a [u32]>,
    /// Zero for a constant, which every row reads from its first entry.
    step: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub readers: &'a [Reader<'a>],
    pub row: usize,
}

/// A number as vectors store it.
pub(super) trait Stored: Copy + Default {
    fn read(vector: &Vector) -> Cow<'_, [Self]>;
    fn store(values: Vec<Self>, data_type: &DataType) -> Values;
}

impl Stored for i64 {
    fn read(vector: &Vector) -> Cow<'_, [Self]> {
        vector.ints().into()
    }

    fn store(values: Vec<Self>, _: &DataType) -> Values {
        Values::Ints(values)
    }
}

impl Stored for i128 {
    fn read(vector: &Vector) -> Cow<'_, [Self]> {
        match &vector.values {
            Values::Wides(values) => values.into(),
            _ => vector.ints().iter().map(|&value| value.into()).collect(),
        }
    }

    fn store(values: Vec<Self>, data_type: &DataType) -> Values {
        if data_type.is_wide_decimal() {
            Values::Wides(values)
        } else {
            Values::Ints(values.iter().map(|&value| value as i64).collect())
        }
    }
}

impl Stored for f64 {
    fn read(vector: &Vector) -> Cow<'_, [Self]> {
        vector.doubles().into()
    }

    fn store(mut values: Vec<Self>, data_type: &DataType) -> Values {
        if *data_type == DataType::Float {
            values.iter_mut().for_each(|value| *value = f64::from(*value as f32));
        }
        Values::Doubles(values)
    }
}

pub(super) fn is_constant(column: &Column) -> bool {
    column.ids.as_ref().is_some_and(|ids| ids.is_zeros())
}

/// Which rows are NULL; `None` if none can be.
pub(super) fn null_rows(column: &Column) -> Option<Vec<bool>> {
    column.may_be_null().then(|| {
        let entries = column.dictionary.nulls.clone().unwrap_or_else(|| vec![false; column.dictionary.len()]);
        column.per_row(entries, true)
    })
}

/// Which rows are NULL in any of `columns`.
pub(super) fn any_null(columns: &[Column]) -> Option<Vec<bool>> {
    columns.iter().filter_map(null_rows).reduce(|mut all, more| {
        all.iter_mut().zip(more).for_each(|(null, more)| *null |= more);
        all
    })
}

/// One value per row, or a single one for a constant.
pub(super) fn operand(column: &Column) -> Rc<Vector> {
    if is_constant(column) && column.dictionary.len() == 1 { column.dictionary.clone() } else { column.flat() }
}

/// Pairs up two [`operand`]s.
#[inline]
pub(super) fn zip<T: Copy, R>(left: &[T], right: &[T], rows: usize, mut apply: impl FnMut(T, T) -> R) -> Vec<R> {
    match (left, right) {
        (_, &[right]) if left.len() == rows => left.iter().map(|&left| apply(left, right)).collect(),
        (&[left], _) if right.len() == rows => right.iter().map(|&right| apply(left, right)).collect(),
        (&[left], &[right]) => (0..rows).map(|_| apply(left, right)).collect(),
        _ => left.iter().zip(right).map(|(&left, &right)| apply(left, right)).collect(),
    }
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn is_null(self) -> bool {
        self.index == NO_ROW as usize || self.vector.is_null(self.index)
    }

    #[inline]
    pub fn int(self) -> i64 {
        self.vector.ints()[self.index]
    }

    /// An integer, or a decimal of either width, unscaled.
    pub fn wide(self) -> i128 {
        if let Values::Wides(values) = &self.vector.values { values[self.index] } else { self.int().into() }
    }

    #[inline]
    pub fn double(self) -> f64 {
        self.vector.doubles()[self.index]
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.vector.texts().get(self.index)
    }

    pub fn items(self) -> impl ExactSizeIterator<Item = Cell<'a>> + DoubleEndedIterator {
        let lists = self.vector.lists();
        lists.range(self.index).map(|index| Cell { vector: &lists.items, index })
    }

    pub fn value(self) -> Value {
        if self.is_null() { Value::Null } else { self.vector.value(self.index) }
    }

    pub fn sort(cells: &mut [Self]) {
        cells.sort_by(|left, right| left.order(*right));
    }

    /// Spark's order of two values of one type: NULL is least, NaN is greatest, and the two zeros are equal.
    pub fn order(self, other: Self) -> Ordering {
        if self.is_null() || other.is_null() {
            return other.is_null().cmp(&self.is_null());
        }
        match &self.vector.values {
            Values::Ints(_) | Values::Wides(_) => self.wide().cmp(&other.wide()),
            Values::Doubles(_) => {
                let (left, right) = (self.double(), other.double());
                left.partial_cmp(&right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
            }
            Values::Texts(_) => self.text().cmp(other.text()),
            Values::Lists(_) => {
                let differing = self.items().zip(other.items()).map(|(a, b)| a.order(b)).find(|order| order.is_ne());
                differing.unwrap_or_else(|| self.items().len().cmp(&other.items().len()))
            }
        }
    }
}

/// The value as an error message quotes it.
impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut shown = String::new();
        text::write_value(&mut shown, self.vector, self.index);
        let quote = if self.vector.data_type == DataType::String { "'" } else { "" };
        write!(f, "{quote}{shown:.100}{}{quote}", if shown.chars().nth(100).is_some() { "…" } else { "" })
    }
}

impl<'a> Reader<'a> {
    pub fn new(column: &'a Column) -> Self {
        let ids = column.ids.as_ref().filter(|ids| !ids.is_zeros()).map(|ids| ids.as_slice());
        Self { vector: &column.dictionary, ids, step: usize::from(!is_constant(column)) }
    }

    #[inline]
    pub fn at(&self, row: usize) -> Cell<'a> {
        Cell { vector: self.vector, index: self.ids.map_or(row * self.step, |ids| ids[row] as usize) }
    }
}

impl<'a> Row<'a> {
    #[inline]
    pub fn at(self, argument: usize) -> Cell<'a> {
        self.readers[argument].at(self.row)
    }

    /// An optional argument.
    pub fn get(self, argument: usize) -> Option<Cell<'a>> {
        self.readers.get(argument).map(|reader| reader.at(self.row))
    }

    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        self.readers.iter().map(move |reader| reader.at(self.row))
    }

    pub fn int(self, argument: usize) -> i64 {
        self.at(argument).int()
    }

    pub fn text(self, argument: usize) -> &'a str {
        self.at(argument).text()
    }
}
