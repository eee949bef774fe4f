//! Spark's UnsafeRow: its size for every row, and its bytes for the few rows that are compressed.

use crate::data::{Column, DataType, RowIds, Taker, Values, Vector};
use crate::exec::Batch;
use crate::expr::decimal;

/// A block puts this before each row.
pub const LENGTH_PREFIX: f64 = 4.0;

pub struct RowSizes {
    pub fixed: u32,
    /// Absent if no column varies in size.
    pub variable: Option<Vec<u32>>,
}

fn bitmap_bytes(count: usize) -> usize {
    count.div_ceil(64) * 8
}

fn item_width(data_type: &DataType) -> usize {
    match data_type {
        DataType::Null | DataType::Boolean | DataType::TinyInt => 1,
        DataType::SmallInt => 2,
        DataType::Int | DataType::Float | DataType::Date => 4,
        _ => 8,
    }
}

fn variable_size(vector: &Vector, index: usize) -> usize {
    match &vector.values {
        _ if vector.is_null(index) => 0,
        Values::Texts(texts) => texts.get(index).len().next_multiple_of(8),
        Values::Wides(values) => decimal::bytes(values[index]).as_ref().len().next_multiple_of(8),
        Values::Lists(lists) => {
            let items = lists.range(index);
            let slots = (items.len() * item_width(&lists.items.data_type)).next_multiple_of(8);
            8 + bitmap_bytes(items.len()) + slots + items.map(|item| variable_size(&lists.items, item)).sum::<usize>()
        }
        Values::Ints(_) | Values::Doubles(_) => 0,
    }
}

pub fn variable_sizes(column: &Column) -> Vec<u32> {
    let column = match &column.ids {
        // Flattening would copy the text only to measure it.
        Some(ids) if column.dictionary.len() > ids.len() => {
            let size = |&id: &u32| {
                if (id as usize) < column.dictionary.len() { variable_size(&column.dictionary, id as usize) } else { 0 }
            };
            return ids.as_slice().iter().map(|id| size(id) as u32).collect();
        }
        _ => column,
    };
    column
        .per_row((0..column.dictionary.len()).map(|entry| variable_size(&column.dictionary, entry) as u32).collect(), 0)
}

impl RowSizes {
    fn of_columns(columns: &[Column], extra_bytes: u32) -> Self {
        let wide_decimals = columns.iter().filter(|column| column.data_type().is_wide_decimal()).count();
        let varying =
            columns.iter().filter(|column| matches!(column.data_type(), DataType::String | DataType::Array(_)));
        let variable = varying.map(variable_sizes).reduce(|mut total, sizes| {
            total.iter_mut().zip(sizes).for_each(|(total, size)| *total += size);
            total
        });
        Self {
            fixed: (bitmap_bytes(columns.len()) + 8 * columns.len() + 16 * wide_decimals) as u32 + extra_bytes,
            variable,
        }
    }

    pub fn of(batch: &Batch, extra_bytes: u32) -> Self {
        Self::of_columns(&batch.columns, extra_bytes)
    }

    #[inline]
    pub fn get(&self, row: usize) -> u32 {
        self.fixed + self.variable.as_ref().map_or(0, |sizes| sizes[row])
    }
}

/// The mean size of a few rows, for the time model.
pub fn typical_size(batch: &Batch) -> f64 {
    let rows: Vec<u32> = (0..batch.rows as u32).step_by(batch.rows / 128 + 1).collect();
    let (count, mut taker) = (rows.len(), Taker::new(RowIds::new(rows)));
    let sizes =
        RowSizes::of_columns(&batch.columns.iter().map(|column| column.take(&mut taker)).collect::<Vec<_>>(), 0);
    (0..count).map(|row| f64::from(sizes.get(row))).sum::<f64>() / count.max(1) as f64
}

/// Appends one row of flat `columns` as a block holds it.
pub fn write_row(out: &mut Vec<u8>, columns: &[std::rc::Rc<Vector>], row: usize) {
    let start = out.len() + 4;
    let slots = start + bitmap_bytes(columns.len());
    out.resize(slots + 8 * columns.len(), 0);
    for (field, column) in columns.iter().enumerate() {
        out[start + field / 8] |= u8::from(column.is_null(row)) << (field % 8);
        let slot = write_value(out, start, column, row, true);
        out[slots + 8 * field..][..8].copy_from_slice(&slot.to_le_bytes());
    }
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_be_bytes());
}

/// Returns the value's slot, and appends its variable part. A row, unlike an array, reserves 16 bytes for a wide decimal.
fn write_value(out: &mut Vec<u8>, start: usize, vector: &Vector, index: usize, in_row: bool) -> u64 {
    let offset = out.len();
    let reserved = if in_row && vector.data_type.is_wide_decimal() { 16 } else { 0 };
    match &vector.values {
        _ if vector.is_null(index) && reserved == 0 => return 0,
        _ if vector.is_null(index) => {}
        Values::Ints(values) => return values[index] as u64 & u64::MAX >> (64 - 8 * item_width(&vector.data_type)),
        Values::Doubles(values) if vector.data_type == DataType::Float => {
            return (values[index] as f32).to_bits().into();
        }
        Values::Doubles(values) => return values[index].to_bits(),
        Values::Wides(values) => out.extend(decimal::bytes(values[index]).as_ref()),
        Values::Texts(texts) => out.extend(texts.get(index).as_bytes()),
        Values::Lists(lists) => {
            let (items, width) = (lists.range(index), item_width(&lists.items.data_type));
            out.extend((items.len() as u64).to_le_bytes());
            let slots = out.len() + bitmap_bytes(items.len());
            out.resize(slots + (items.len() * width).next_multiple_of(8), 0);
            for (position, item) in items.enumerate() {
                let slot = write_value(out, offset, &lists.items, item, false);
                out[slots + width * position..][..width].copy_from_slice(&slot.to_le_bytes()[..width]);
            }
        }
    }
    let length = out.len() - offset;
    out.resize(offset + length.next_multiple_of(8).max(reserved), 0);
    ((offset - start) as u64) << 32 | length as u64
}
