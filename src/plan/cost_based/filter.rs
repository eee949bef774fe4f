//! The share of rows that a filter keeps, if values are spread evenly between the least and the greatest.

use super::{Columns, ceil, thinned};
use crate::data::Value;
use crate::expr::{Attribute, Comparison, Expr};
use crate::plan::column_test;
use crate::storage::ColumnStatistics;

/// For a comparison of two columns.
const TWO_COLUMNS: f64 = 1.0 / 3.0;

struct Estimator {
    rows: f64,
    /// Narrowed by each conjunct so far.
    columns: Columns,
    /// Counts of NULLs are trusted only directly above a scan.
    is_on_scan: bool,
}

pub fn estimate(condition: &Expr, rows: f64, columns: &Columns, is_on_scan: bool) -> (f64, Columns) {
    let mut estimator = Estimator { rows, columns: columns.clone(), is_on_scan };
    let kept = ceil(rows * estimator.share(condition, true).unwrap_or(1.0));
    let after = columns.iter().map(|(id, before)| (*id, thinned(before, &estimator.columns[id], kept / rows)));
    (kept, after.filter(|_| kept > 0.0).collect())
}

fn number(literal: &Expr) -> Option<f64> {
    match literal {
        Expr::Literal(Value::Int(value), _) => Some(*value as f64),
        Expr::Literal(Value::Wide(value), _) => Some(*value as f64),
        Expr::Literal(Value::Double(value), _) => Some(*value),
        _ => None,
    }
}

impl Estimator {
    /// `None` if the statistics do not tell. A condition that `narrows` holds for every row that is kept.
    fn share(&mut self, condition: &Expr, narrows: bool) -> Option<f64> {
        let not = |expr: &Expr| Box::new(Expr::Not(expr.clone().into()));
        match condition {
            Expr::And(left, right) => {
                Some(self.share(left, narrows).unwrap_or(1.0) * self.share(right, narrows).unwrap_or(1.0))
            }
            Expr::Or(left, right) => {
                let [left, right] = [left, right].map(|side| self.share(side, false).unwrap_or(1.0));
                Some(left + right - left * right)
            }
            Expr::Not(input) => match &**input {
                Expr::And(left, right) => self.share(&Expr::Or(not(left), not(right)), false),
                Expr::Or(left, right) => self.share(&Expr::And(not(left), not(right)), false),
                other => self.share(other, false).map(|share| 1.0 - share),
            },
            Expr::Compare(_, left, right) if left.as_column().is_some() && right.as_column().is_some() => {
                condition.references().iter().all(|id| self.columns.contains_key(id)).then_some(TWO_COLUMNS)
            }
            _ => {
                let (column, share, narrowed) = self.test(condition)?;
                if narrows {
                    self.columns.insert(column.id, narrowed);
                }
                Some(share)
            }
        }
    }

    fn test<'a>(&self, condition: &'a Expr) -> Option<(&'a Attribute, f64, ColumnStatistics)> {
        let column = condition.children().into_iter().find_map(Expr::as_column)?;
        let known = *self.columns.get(&column.id)?;
        let null_share = (known.nulls / self.rows.max(1.0)).min(1.0);
        let (share, narrowed) = match (condition, column_test(condition)) {
            (Expr::IsNull(_), _) if self.is_on_scan => {
                (null_share, ColumnStatistics { distinct: Some(0.0), range: None, ..known })
            }
            (Expr::IsNotNull(_), _) if self.is_on_scan => (1.0 - null_share, ColumnStatistics { nulls: 0.0, ..known }),
            (Expr::In(_, list), _) if list.iter().all(|item| matches!(item, Expr::Literal(..))) => one_of(known, list)?,
            (_, Some((_, Comparison::Equal | Comparison::NullSafeEqual, value))) => {
                one_of(known, std::slice::from_ref(value))?
            }
            (_, Some((_, op, value))) => bounded(known, op, number(value)?)?,
            _ => return None,
        };
        Some((column, share, narrowed))
    }
}

fn one_of(known: ColumnStatistics, values: &[Expr]) -> Option<(f64, ColumnStatistics)> {
    let is_possible =
        |value: &&Expr| number(value).zip(known.range).is_none_or(|(value, (min, max))| (min..=max).contains(&value));
    let possible: Vec<_> = values.iter().filter(is_possible).collect();
    let count = known.distinct?.min(possible.len() as f64);
    let range = possible.into_iter().filter_map(number).map(|value| (value, value));
    let range = range.reduce(|(min, max), (value, _)| (min.min(value), max.max(value)));
    Some((count / known.distinct?.max(1.0), ColumnStatistics { distinct: Some(count), nulls: 0.0, range, ..known }))
}

fn bounded(known: ColumnStatistics, op: Comparison, value: f64) -> Option<(f64, ColumnStatistics)> {
    let ((min, max), distinct) = (known.range?, known.distinct?);
    let is_upper = matches!(op, Comparison::Less | Comparison::LessOrEqual);
    let is_inclusive = matches!(op, Comparison::LessOrEqual | Comparison::GreaterOrEqual);
    let span = if is_upper { value - min } else { max - value };
    let share = match is_inclusive {
        _ if span < 0.0 => 0.0,
        false if span == 0.0 => 0.0,
        _ if span > max - min => 1.0,
        true if span == max - min => 1.0,
        true if span == 0.0 => 1.0 / distinct.max(1.0),
        false if span == max - min => 1.0 - 1.0 / distinct.max(1.0),
        _ => span / (max - min),
    };
    let range = Some(if is_upper { (min, value.min(max)) } else { (value.max(min), max) });
    Some((share, ColumnStatistics { distinct: Some(ceil(distinct * share)), nulls: 0.0, range, ..known }))
}
