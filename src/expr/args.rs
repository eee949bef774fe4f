//! A kernel's arguments, and the loops that kernels run in.

use super::CastMode;
use super::read::{Reader, Row, Stored, any_null, operand, zip};
use crate::data::{Column, DataType, Texts, Value, Values, Vector};
use crate::{Error, Result};

/// The most bytes in one computed string, and the most items in one computed array.
const LONGEST_VALUE: usize = 1_000_000;
const MOST_TEXT_BYTES: usize = 500_000_000;
const MOST_ARRAY_ITEMS: usize = 50_000_000;

pub(super) struct Args<'a> {
    pub name: &'a str,
    pub columns: &'a [Column],
    pub rows: usize,
    pub result: &'a DataType,
    pub mode: CastMode,
    /// Rows with a NULL argument are NULL, and kernels do not see them.
    pub strict: bool,
}

/// The error for a row on which a numeric kernel gave `None`. Without one, that row is NULL in every mode.
pub(super) type Failure<'a> = Option<&'a dyn Fn(Row) -> Error>;

impl Args<'_> {
    pub fn data_type(&self, argument: usize) -> &DataType {
        self.columns[argument].data_type()
    }

    /// Raises the error under ANSI, and gives NULL otherwise.
    pub fn fail<T>(&self, error: impl FnOnce() -> Error) -> Result<Option<T>> {
        if self.mode == CastMode::Ansi { Err(error()) } else { Ok(None) }
    }

    pub fn check_length(&self, length: i64) -> Result<()> {
        if length > LONGEST_VALUE as i64 {
            let unit = if *self.result == DataType::String { "bytes" } else { "items" };
            return Err(Error::limit(format!("{} would make a value of more than 1,000,000 {unit}.", self.name)));
        }
        Ok(())
    }

    /// A tight loop over one argument. `apply` also sees the zero in a NULL's slot.
    #[inline]
    pub fn unary<T: Stored, R: Stored>(&self, apply: impl Fn(T) -> Option<R>, failure: Failure) -> Result<Vector> {
        let input = self.columns[0].flat();
        let (input, mut failed) = (T::read(&input), false);
        let values = input.iter().map(|&value| or_zero(apply(value), &mut failed)).collect();
        self.finish(values, failed.then_some(&|row| apply(input[row]).is_none()), failure)
    }

    /// A tight loop over two arguments.
    #[inline]
    pub fn binary<T: Stored, R: Stored>(&self, apply: impl Fn(T, T) -> Option<R>, failure: Failure) -> Result<Vector> {
        let (left, right) = (operand(&self.columns[0]), operand(&self.columns[1]));
        let (left, right, mut failed) = (T::read(&left), T::read(&right), false);
        let values = zip(&left, &right, self.rows, |left, right| or_zero(apply(left, right), &mut failed));
        let at = |values: &[T], row: usize| values[row.min(values.len() - 1)];
        self.finish(values, failed.then_some(&|row| apply(at(&left, row), at(&right, row)).is_none()), failure)
    }

    fn finish<R: Stored>(
        &self,
        mut values: Vec<R>,
        has_failed: Option<&dyn Fn(usize) -> bool>,
        failure: Failure,
    ) -> Result<Vector> {
        let mut nulls = any_null(self.columns);
        if let Some(has_failed) = has_failed {
            for (row, null) in nulls.get_or_insert_with(|| vec![false; self.rows]).iter_mut().enumerate() {
                if !*null && has_failed(row) {
                    if let (Some(failure), CastMode::Ansi) = (failure, self.mode) {
                        return Err(failure(Row { readers: &self.readers(), row }));
                    }
                    *null = true;
                }
            }
        }
        if let Some(nulls) = &nulls {
            values.iter_mut().zip(nulls).for_each(|(value, &null)| *value = if null { R::default() } else { *value });
        }
        Ok(Vector::new(self.result.clone(), R::store(values, self.result), nulls))
    }

    fn readers(&self) -> Vec<Reader<'_>> {
        self.columns.iter().map(Reader::new).collect()
    }

    /// Calls `visit` with each row, or with `None` where a NULL argument decides it. It says whether it made a value.
    pub fn each_row(&self, visit: &mut dyn FnMut(Option<Row>) -> Result<bool>) -> Result<Option<Vec<bool>>> {
        let readers = self.readers();
        let mut nulls = self.strict.then(|| any_null(self.columns)).flatten().unwrap_or_else(|| vec![false; self.rows]);
        for (row, null) in nulls.iter_mut().enumerate() {
            *null = !visit((!*null).then_some(Row { readers: &readers, row }))?;
        }
        Ok(Some(nulls))
    }

    /// A number, or NULL, from each row.
    pub fn numbers<R: Stored>(&self, apply: &mut dyn FnMut(Row) -> Result<Option<R>>) -> Result<Vector> {
        let mut values = Vec::with_capacity(self.rows);
        let nulls = self.each_row(&mut |row| {
            let value = row.map_or(Ok(None), &mut *apply)?;
            values.push(value.unwrap_or_default());
            Ok(value.is_some())
        })?;
        Ok(Vector::new(self.result.clone(), R::store(values, self.result), nulls))
    }

    pub fn ints(&self, apply: impl Fn(Row) -> i64) -> Result<Vector> {
        self.numbers(&mut |row| Ok(Some(apply(row))))
    }

    /// A string from each row. `write` appends it and gives true, or appends nothing and gives false for NULL.
    pub fn optional_texts(&self, write: &mut dyn FnMut(Row, &mut String) -> Result<bool>) -> Result<Vector> {
        let mut texts = Texts::default();
        let nulls = self.each_row(&mut |row| {
            let before = texts.bytes();
            let is_present = texts.push_with(|out| row.map_or(Ok(false), |row| write(row, out)))?;
            self.check_length((texts.bytes() - before) as i64)?;
            self.check_total(texts.bytes(), 0).map(|()| is_present)
        })?;
        Ok(Vector::new(DataType::String, Values::Texts(texts), nulls))
    }

    pub fn texts(&self, write: impl Fn(Row, &mut String)) -> Result<Vector> {
        self.optional_texts(&mut |row, out| {
            write(row, out);
            Ok(true)
        })
    }

    /// A value of any type from each row.
    pub fn values(&self, apply: &mut dyn FnMut(Row) -> Result<Value>) -> Result<Vector> {
        let mut vector = Vector::empty(self.result.clone());
        self.each_row(&mut |row| {
            let value = row.map_or(Ok(Value::Null), &mut *apply)?;
            if let Value::List(items) = &value {
                self.check_length(items.len() as i64)?;
            }
            vector.push(&value);
            let mut innermost = &vector;
            while let Values::Lists(lists) = &innermost.values {
                innermost = &lists.items;
            }
            let bytes = if let Values::Texts(texts) = &innermost.values { texts.bytes() } else { 0 };
            self.check_total(bytes, innermost.len().saturating_sub(self.rows)).map(|()| true)
        })?;
        Ok(vector)
    }

    pub fn check_total(&self, bytes: usize, items: usize) -> Result<()> {
        if bytes > MOST_TEXT_BYTES || items > MOST_ARRAY_ITEMS {
            let limit = if bytes > MOST_TEXT_BYTES { "500 MB of text" } else { "50 million array items" };
            return Err(Error::limit(format!("{} would make more than {limit} in one column.", self.name)));
        }
        Ok(())
    }
}

#[inline]
fn or_zero<R: Default>(value: Option<R>, failed: &mut bool) -> R {
    *failed |= value.is_none();
    value.unwrap_or_default()
}
