//! Comparisons and three-valued logic, at one byte a row.

use std::cmp::Ordering;

use super::branches::evaluate_on;
use super::evaluate::{evaluate_per_entry, evaluate_per_row, evaluate_until_null, has_effects, positions};
use super::read::{Cell, Reader, any_null, null_rows, operand, zip};
use super::{Comparison, Expr, Input, evaluate};
use crate::Result;
use crate::data::{Column, DataType, RowIds, Value, Values, Vector};

/// In this order AND is the minimum and OR the maximum.
const FALSE: u8 = 0;
const UNKNOWN: u8 = 1;
pub(super) const TRUE: u8 = 2;

#[inline]
fn known(holds: bool) -> u8 {
    u8::from(holds) * TRUE
}

pub(super) fn truth(expr: &Expr, input: &Input) -> Result<Vec<u8>> {
    evaluate_per_entry(expr, input).map_or_else(|| truth_per_row(expr, input), |column| Ok(from_column(&column)))
}

pub(super) fn truth_per_row(expr: &Expr, input: &Input) -> Result<Vec<u8>> {
    if input.rows == 0 {
        return Ok(Vec::new());
    }
    Ok(match expr {
        Expr::Compare(op, left, right) => comparison(*op, left, right, input)?,
        Expr::And(left, right) => connect(truth(left, input)?, right, FALSE, input)?,
        Expr::Or(left, right) => connect(truth(left, input)?, right, TRUE, input)?,
        Expr::Not(operand) => truth(operand, input)?.into_iter().map(|truth| TRUE - truth).collect(),
        Expr::IsNull(operand) | Expr::IsNotNull(operand) => {
            let wanted = matches!(expr, Expr::IsNull(_));
            let nulls = null_rows(&evaluate(operand, input)?).unwrap_or_else(|| vec![false; input.rows]);
            nulls.into_iter().map(|null| known(null == wanted)).collect()
        }
        Expr::In(needle, list) => is_in(&evaluate(needle, input)?, list, input)?,
        _ => from_column(&evaluate_per_row(expr, input)?),
    })
}

fn from_column(column: &Column) -> Vec<u8> {
    let column = column.trimmed();
    let mut entries: Vec<u8> = column.dictionary.ints().iter().map(|&value| known(value != 0)).collect();
    mark_unknown(&mut entries, column.dictionary.nulls.as_deref());
    column.per_row(entries, UNKNOWN)
}

pub(super) fn to_column(truths: &[u8]) -> Column {
    let unknown = if truths.contains(&UNKNOWN) { Value::Null } else { Value::Int(0) };
    let dictionary = Vector::from_values(DataType::Boolean, &[Value::Int(0), unknown, Value::Int(1)]);
    Column::encoded(dictionary, RowIds::new(truths.iter().map(|&truth| truth.into()).collect()))
}

fn mark_unknown(truths: &mut [u8], nulls: Option<&[bool]>) {
    for (truth, &null) in truths.iter_mut().zip(nulls.unwrap_or_default()) {
        *truth = if null { UNKNOWN } else { *truth };
    }
}

/// AND or OR. Where the left side is `decisive`, Spark does not run the right.
fn connect(mut left: Vec<u8>, right: &Expr, decisive: u8, input: &Input) -> Result<Vec<u8>> {
    let right = if has_effects(right) {
        from_column(&evaluate_on(right, positions(&left, |truth| truth != decisive), input)?)
    } else {
        truth(right, input)?
    };
    merge(&mut left, &right, decisive);
    Ok(left)
}

fn merge(left: &mut [u8], right: &[u8], decisive: u8) {
    for (left, &right) in left.iter_mut().zip(right) {
        *left = if decisive == TRUE { right.max(*left) } else { right.min(*left) };
    }
}

fn comparison(op: Comparison, left: &Expr, right: &Expr, input: &Input) -> Result<Vec<u8>> {
    let columns = match op {
        Comparison::NullSafeEqual => vec![evaluate(left, input)?, evaluate(right, input)?],
        _ => evaluate_until_null([left, right].into_iter(), input)?,
    };
    Ok(compare_columns(op, &columns, input.rows))
}

fn compare_columns(op: Comparison, columns: &[Column], rows: usize) -> Vec<u8> {
    let [less, equal, greater] = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| op.accepts(order));
    let verdict = |below: bool, above: bool| known(below & less | above & greater | !below & !above & equal);
    let mut truths = match &columns[0].dictionary.values {
        Values::Ints(_) if op != Comparison::NullSafeEqual => {
            zip(operand(&columns[0]).ints(), operand(&columns[1]).ints(), rows, |a, b| verdict(a < b, a > b))
        }
        Values::Doubles(_) if op != Comparison::NullSafeEqual => {
            let below = |a: f64, b: f64| (a < b) | (b.is_nan() & !a.is_nan());
            let (left, right) = (operand(&columns[0]), operand(&columns[1]));
            zip(left.doubles(), right.doubles(), rows, |a, b| verdict(below(a, b), below(b, a)))
        }
        _ => {
            let (left, right) = (Reader::new(&columns[0]), Reader::new(&columns[1]));
            (0..rows).map(|row| known(op.accepts(left.at(row).order(right.at(row))))).collect()
        }
    };
    if op != Comparison::NullSafeEqual {
        mark_unknown(&mut truths, any_null(columns).as_deref());
    }
    truths
}

fn is_in(needle: &Column, list: &[Expr], input: &Input) -> Result<Vec<u8>> {
    let mut constants = Vector::empty(needle.data_type().clone());
    let mut others = Vec::new();
    for item in list {
        match item {
            Expr::Literal(value, _) => constants.push(value),
            _ if item.references().is_empty() && item.is_deterministic() => {
                constants.push(&evaluate(item, input)?.value(0));
            }
            _ => others.push(item),
        }
    }
    let mut truths = is_among(&needle.trimmed(), &constants);
    for item in others {
        let open = has_effects(item).then(|| positions(&truths, |truth| truth != TRUE)).flatten();
        let columns = [needle.clone(), evaluate_on(item, open, input)?];
        merge(&mut truths, &compare_columns(Comparison::Equal, &columns, input.rows), TRUE);
    }
    Ok(truths)
}

fn is_among(needle: &Column, constants: &Vector) -> Vec<u8> {
    let absent = if constants.nulls.is_some() { UNKNOWN } else { FALSE };
    let verdict = |is_found: bool| if is_found { TRUE } else { absent };
    let cells = (0..constants.len()).map(|index| Cell { vector: constants, index });
    let mut sorted: Vec<_> = cells.filter(|cell| !cell.is_null()).collect();
    Cell::sort(&mut sorted);
    let vector = &*needle.dictionary;
    let mut entries: Vec<u8> = if let Values::Ints(values) = &vector.values {
        let sorted: Vec<_> = sorted.iter().map(|cell| cell.int()).collect();
        values.iter().map(|value| verdict(sorted.binary_search(value).is_ok())).collect()
    } else {
        let is_found = |index| sorted.binary_search_by(|known| known.order(Cell { vector, index })).is_ok();
        (0..vector.len()).map(|index| verdict(is_found(index))).collect()
    };
    mark_unknown(&mut entries, vector.nulls.as_deref());
    needle.per_row(entries, UNKNOWN)
}

impl Comparison {
    pub(super) fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal | Self::NullSafeEqual => order.is_eq(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }
}
