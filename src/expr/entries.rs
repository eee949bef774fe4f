//! Computing once per dictionary entry instead of once per row.

use std::rc::Rc;

use super::read::is_constant;
use crate::Result;
use crate::data::{Column, DataType, NO_ROW, RowIds, Taker, Values, Vector};

/// Row ids that some columns share, and how many entries they choose from.
struct Choice<'a> {
    ids: &'a Rc<RowIds>,
    entries: usize,
}

impl Choice<'_> {
    /// A row that picks nothing counts as one more entry, in which every column is NULL.
    fn outcomes(&self) -> usize {
        self.entries + usize::from(self.ids.may_miss())
    }
}

/// Runs `compute` on each combination of the columns' dictionary entries and encodes the result by them.
///
/// `None` if the columns have more than `most_choices` different row ids, if that saves no work, or if `compute` fails:
/// the entry at fault may be one that no row picks, so the caller must go row by row.
pub(super) fn per_entry(
    columns: &[Column],
    rows: usize,
    most_choices: usize,
    compute: &dyn Fn(&[Column], usize) -> Result<Column>,
) -> Option<Column> {
    let choices = choices(columns).filter(|choices| choices.len() <= most_choices)?;
    let count = choices.iter().try_fold(1usize, |count, choice| count.checked_mul(choice.outcomes()))?;
    if count == 0 || count.saturating_mul(choices.len().max(1)) >= rows {
        return None;
    }
    let entries: Vec<_> = columns.iter().map(|column| entry_column(column, &choices, count)).collect();
    let dictionary = compute(&entries, count).ok()?.flat();
    Some(match choices.as_slice() {
        [] => Column { dictionary, ids: Some(RowIds::zeros(rows)) },
        [only] if !only.ids.may_miss() => Column { dictionary, ids: Some(only.ids.clone()) },
        [only] if dictionary.is_null(only.entries) => {
            // Dropping the extra entry keeps the dictionary as long as its siblings, to be combined with them later.
            Column::encoded(dictionary.gather(&Vec::from_iter(0..only.entries as u32), false), only.ids.clone())
        }
        _ => Column { dictionary, ids: Some(combined_ids(&choices, rows)) },
    })
}

fn choices(columns: &[Column]) -> Option<Vec<Choice<'_>>> {
    let mut choices: Vec<Choice> = Vec::new();
    for column in columns.iter().filter(|column| !is_constant(column)) {
        let (ids, entries) = (column.ids.as_ref()?, column.dictionary.len());
        match choices.iter_mut().find(|choice| Rc::ptr_eq(choice.ids, ids)) {
            Some(choice) => choice.entries = choice.entries.min(entries),
            None => choices.push(Choice { ids, entries }),
        }
    }
    Some(choices)
}

/// The column's value in each of `count` combinations, in which the last choice varies fastest.
fn entry_column(column: &Column, choices: &[Choice], count: usize) -> Column {
    let dictionary = column.dictionary.clone();
    let is_own = |choice: &Choice| column.ids.as_ref().is_some_and(|ids| Rc::ptr_eq(ids, choice.ids));
    let Some(position) = choices.iter().position(is_own) else {
        return Column { dictionary, ids: Some(RowIds::zeros(count)) };
    };
    let own = &choices[position];
    if own.entries == count && dictionary.len() == count {
        return Column { dictionary, ids: None };
    }
    let run: usize = choices[position + 1..].iter().map(Choice::outcomes).product();
    let ids = (0..own.entries as u32).chain(own.ids.may_miss().then_some(NO_ROW));
    let ids = ids.flat_map(|id| std::iter::repeat_n(id, run)).cycle().take(count).collect();
    Column { dictionary, ids: None }.take(&mut Taker::new(RowIds::with_misses(ids, own.ids.may_miss())))
}

fn combined_ids(choices: &[Choice], rows: usize) -> Rc<RowIds> {
    let mut combined = vec![0; rows];
    for choice in choices {
        let (outcomes, missed) = (choice.outcomes() as u32, choice.entries as u32);
        combined.iter_mut().zip(choice.ids.as_slice()).for_each(|(all, &id)| *all = *all * outcomes + id.min(missed));
    }
    RowIds::new(combined)
}

/// Flat integers from a short range, such as salts, encoded by that range. Other columns are returned as they are.
pub(super) fn encode_range(column: Column) -> Column {
    let (vector, data_type) = (&column.dictionary, column.data_type());
    if column.ids.is_some() || !(data_type.is_integral() || *data_type == DataType::Date) {
        return column;
    }
    let (low, high) = vector.int_bounds();
    if high.abs_diff(low) >= vector.len() as u64 / 4 {
        return column;
    }
    let mut ids: Vec<u32> = vector.ints().iter().map(|value| (value - low) as u32).collect();
    if let Some(nulls) = &vector.nulls {
        ids.iter_mut().zip(nulls).for_each(|(id, &null)| *id = if null { NO_ROW } else { *id });
    }
    let range = Vector::new(data_type.clone(), Values::Ints((low..=high).collect()), None);
    Column::encoded(range, RowIds::with_misses(ids, vector.nulls.is_some()))
}
