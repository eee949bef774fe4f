//! CASE and COALESCE, whose branches each run only on the rows that reach them.

use std::rc::Rc;

use super::evaluate::positions;
use super::predicate::{self, TRUE};
use super::read::null_rows;
use super::{Expr, Input, evaluate};
use crate::Result;
use crate::data::{Column, DataType, NO_ROW, RowIds, Vector};

/// The expression's value on `rows` (`None` for all), and NULL on the others.
pub(super) fn evaluate_on(expr: &Expr, rows: Option<Vec<u32>>, input: &Input) -> Result<Column> {
    let Some(rows) = rows.map(RowIds::new) else { return evaluate(expr, input) };
    let mut merged = Merged::new(expr.data_type(), input.rows);
    merged.fill(rows.as_slice(), &input.on_rows(&rows, |input| evaluate(expr, input))?);
    Ok(merged.finish())
}

pub(super) fn case(branches: &[(Expr, Expr)], otherwise: &Expr, input: &Input) -> Result<Column> {
    let mut merged = Merged::new(otherwise.data_type(), input.rows);
    let mut open = None;
    for (when, then) in branches {
        let truth = on_open_rows(open.as_ref(), input, |input| predicate::truth(when, input))?;
        let taken = narrow(open.as_ref(), positions(&truth, |truth| truth == TRUE));
        let column = on_open_rows(taken.as_ref(), input, |input| evaluate(then, input))?;
        let Some(taken) = taken else { return Ok(column) };
        merged.fill(taken.as_slice(), &column);
        open = narrow(open.as_ref(), positions(&truth, |truth| truth != TRUE));
    }
    let column = on_open_rows(open.as_ref(), input, |input| evaluate(otherwise, input))?;
    let Some(open) = open else { return Ok(column) };
    merged.fill(open.as_slice(), &column);
    Ok(merged.finish())
}

pub(super) fn coalesce(choices: &[Expr], input: &Input) -> Result<Column> {
    let mut merged = Merged::new(choices[0].data_type(), input.rows);
    let mut open = None;
    for choice in choices {
        let column = on_open_rows(open.as_ref(), input, |input| evaluate(choice, input))?;
        let nulls = null_rows(&column).filter(|nulls| nulls.contains(&true));
        match &open {
            None if nulls.is_none() => return Ok(column),
            None => merged.ids = merged.add(&column),
            Some(open) => merged.fill(open.as_slice(), &column),
        }
        let Some(nulls) = nulls else { break };
        open = narrow(open.as_ref(), positions(&nulls, |null| null));
    }
    Ok(merged.finish())
}

/// The rows that no earlier branch has decided; `None` for all of them.
type Open = Option<Rc<RowIds>>;

fn on_open_rows<T>(open: Option<&Rc<RowIds>>, input: &Input, run: impl FnOnce(&Input) -> T) -> T {
    match open {
        Some(rows) => input.on_rows(rows, run),
        None => run(input),
    }
}

fn narrow(open: Option<&Rc<RowIds>>, kept: Option<Vec<u32>>) -> Open {
    match (open, kept.map(RowIds::new)) {
        (Some(open), Some(kept)) => Some(open.then(&kept)),
        (open, kept) => kept.or(open.cloned()),
    }
}

/// A column that is put together from parts, whose values stay encoded.
struct Merged {
    dictionary: Vector,
    ids: Vec<u32>,
}

impl Merged {
    fn new(data_type: DataType, rows: usize) -> Self {
        Self { dictionary: Vector::empty(data_type), ids: vec![NO_ROW; rows] }
    }

    /// Takes in the part's values and gives each of its rows' id. A NULL gets no entry, so that it leaves no trace
    /// when a later part replaces it.
    fn add(&mut self, part: &Column) -> Vec<u32> {
        let (part, base) = (part.trimmed(), self.dictionary.len() as u32);
        let id = |entry: usize| if part.dictionary.is_null(entry) { NO_ROW } else { base + entry as u32 };
        let ids = part.per_row((0..part.dictionary.len()).map(id).collect(), NO_ROW);
        self.dictionary.append(&part.dictionary);
        self.dictionary.nulls = None;
        ids
    }

    fn fill(&mut self, rows: &[u32], part: &Column) {
        for (&row, id) in rows.iter().zip(self.add(part)) {
            self.ids[row as usize] = id;
        }
    }

    fn finish(self) -> Column {
        let may_miss = self.ids.contains(&NO_ROW);
        Column::encoded(self.dictionary, RowIds::with_misses(self.ids, may_miss))
    }
}
