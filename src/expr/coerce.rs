//! Spark's rules for which type gives way to which, under ANSI and in legacy mode.

use super::{CastMode, Expr, decimal};
use crate::data::{DataType, Value};
use crate::{Error, Result};

/// What a function accepts in one position, after implicit casts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Param {
    Any,
    Boolean,
    Int,
    BigInt,
    Double,
    Text,
    Date,
    Timestamp,
    /// Any numeric type. Text becomes a double.
    Number,
    /// A string that is read as bytes. Nothing is cast to it.
    Bytes,
    Array,
}

impl Param {
    pub fn data_type(self) -> Option<DataType> {
        match self {
            Self::Boolean => Some(DataType::Boolean),
            Self::Int => Some(DataType::Int),
            Self::BigInt => Some(DataType::BigInt),
            Self::Double | Self::Number => Some(DataType::Double),
            Self::Text | Self::Bytes => Some(DataType::String),
            Self::Date => Some(DataType::Date),
            Self::Timestamp => Some(DataType::Timestamp),
            Self::Any | Self::Array => None,
        }
    }

    /// The type that an argument of type `from` takes on, if it is accepted.
    pub fn accept(self, from: &DataType, ansi: bool) -> Option<DataType> {
        let is_accepted = match (self, from) {
            (Self::Any, _) | (Self::Array, DataType::Array(_)) => return Some(from.clone()),
            (Self::Number, _) if from.is_numeric() => return Some(from.clone()),
            (_, DataType::Array(_)) => false,
            (Self::Boolean, DataType::String) => ansi,
            (_, DataType::Null | DataType::String) | (Self::Text, _) | (Self::Boolean, DataType::Boolean) => true,
            (Self::Int | Self::BigInt | Self::Double, _) => from.is_numeric(),
            (Self::Date | Self::Timestamp, _) => is_temporal(from),
            _ => false,
        };
        self.data_type().filter(|_| is_accepted)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Any => "a value",
            Self::Boolean => "a boolean",
            Self::Int | Self::BigInt => "an integer",
            Self::Double | Self::Number => "a number",
            Self::Text | Self::Bytes => "a string",
            Self::Date => "a date",
            Self::Timestamp => "a timestamp",
            Self::Array => "an array",
        }
    }
}

pub(super) fn is_temporal(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Date | DataType::Timestamp)
}

pub(super) fn is_decimal(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Decimal(..))
}

pub(super) fn mismatch(subclass: &str, message: String) -> Error {
    Error::new(&format!("DATATYPE_MISMATCH.{subclass}"), message)
}

impl CastMode {
    pub fn of(ansi: bool) -> Self {
        if ansi { Self::Ansi } else { Self::Legacy }
    }
}

/// An implicit cast, or `expr` itself if it has that type.
pub fn cast(expr: Expr, to: &DataType, ansi: bool) -> Expr {
    if expr.data_type() == *to {
        return expr;
    }
    Expr::Cast { input: expr.into(), to: to.clone(), mode: CastMode::of(ansi), implicit: true }
}

pub(super) fn cast_in_place(expr: &mut Expr, to: &DataType, ansi: bool) {
    *expr = cast(std::mem::replace(expr, Expr::null(DataType::Null)), to, ansi);
}

/// A cast that the user wrote.
pub fn explicit_cast(expr: Expr, to: DataType, mode: CastMode) -> Result<Expr> {
    let from = expr.data_type();
    if can_cast(&from, &to, mode == CastMode::Legacy) {
        return Ok(Expr::Cast { input: expr.into(), to, mode, implicit: false });
    }
    let (subclass, advice) = match (&from, &to) {
        (DataType::Date, number) if number.is_numeric() => ("CAST_WITH_FUNC_SUGGESTION", " Use unix_date."),
        (number, DataType::Date) if number.is_numeric() && mode != CastMode::Legacy => {
            ("CAST_WITH_FUNC_SUGGESTION", " Use date_from_unix_date.")
        }
        _ if mode == CastMode::Ansi && can_cast(&from, &to, true) => {
            ("CAST_WITH_CONF_SUGGESTION", " Only spark.sql.ansi.enabled = false allows it.")
        }
        _ => ("CAST_WITHOUT_SUGGESTION", ""),
    };
    Err(mismatch(subclass, format!("Cannot cast {from} to {to}.{advice}")))
}

fn can_cast(from: &DataType, to: &DataType, legacy: bool) -> bool {
    match (from, to) {
        (DataType::Null, _) | (_, DataType::String) => true,
        (DataType::Array(from), DataType::Array(to)) => can_cast(from, to, legacy),
        (DataType::Array(_), _) | (_, DataType::Array(_) | DataType::Null) => false,
        (DataType::String, _) => true,
        (_, DataType::Date) => is_temporal(from),
        (DataType::Date, DataType::Timestamp) => true,
        (DataType::Date, _) | (DataType::Boolean, DataType::Timestamp) | (DataType::Timestamp, DataType::Boolean) => {
            legacy
        }
        _ => true,
    }
}

fn numeric_rank(data_type: &DataType) -> Option<usize> {
    [DataType::TinyInt, DataType::SmallInt, DataType::Int, DataType::BigInt, DataType::Float, DataType::Double]
        .iter()
        .position(|ranked| ranked == data_type)
}

/// Whether every value of `from` has a counterpart in `to`.
pub(super) fn is_up_cast(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        _ if from == to => true,
        (DataType::Null, _) | (DataType::Date, DataType::Timestamp) => true,
        (DataType::Timestamp, DataType::BigInt) | (DataType::BigInt, DataType::Timestamp) => true,
        (DataType::Array(from), DataType::Array(to)) => is_up_cast(from, to),
        (DataType::Array(_), _) => false,
        (_, DataType::String) => true,
        (_, DataType::Decimal(..)) | (DataType::Decimal(..), _) => {
            let (Some((p1, s1)), Some((p2, s2))) = (decimal::digits(from), decimal::digits(to)) else { return false };
            // An integer type holds only some of the values with its number of digits.
            s2 >= s1 && p2 - s2 - i32::from(to.is_integral()) - i32::from(*to == DataType::BigInt) >= p1 - s1
        }
        _ => numeric_rank(from).zip(numeric_rank(to)).is_some_and(|(from, to)| from < to),
    }
}

/// The type in which values of both types meet, as in UNION, CASE and IN.
pub fn wider_type(a: &DataType, b: &DataType, ansi: bool) -> Option<DataType> {
    match (a, b) {
        (DataType::Array(a), DataType::Array(b)) => Some(DataType::Array(wider_type(a, b, ansi)?.into())),
        (DataType::String, other) | (other, DataType::String) => match other {
            DataType::Null | DataType::String => Some(DataType::String),
            DataType::Array(_) => None,
            _ if !ansi => (*other != DataType::Boolean).then_some(DataType::String),
            _ if other.is_integral() => Some(DataType::BigInt),
            _ if other.is_numeric() => Some(DataType::Double),
            _ => Some(other.clone()),
        },
        _ => wider_without_text(a, b, ansi),
    }
}

/// As [`wider_type`], but a string meets only another string.
pub(super) fn wider_without_text(a: &DataType, b: &DataType, ansi: bool) -> Option<DataType> {
    match (a, b) {
        _ if a == b => Some(a.clone()),
        (DataType::Null, other) | (other, DataType::Null) => Some(other.clone()),
        (DataType::Array(a), DataType::Array(b)) => Some(DataType::Array(wider_without_text(a, b, ansi)?.into())),
        _ if is_temporal(a) && is_temporal(b) => Some(DataType::Timestamp),
        _ if !a.is_numeric() || !b.is_numeric() => None,
        _ if is_decimal(a) || is_decimal(b) => Some(match (decimal::digits(a), decimal::digits(b)) {
            (Some((p1, s1)), Some((p2, s2))) => decimal::bounded((p1 - s1).max(p2 - s2) + s1.max(s2), s1.max(s2), 0),
            _ => DataType::Double,
        }),
        _ => match if numeric_rank(a) > numeric_rank(b) { a } else { b } {
            DataType::Float if ansi => Some(DataType::Double),
            wider => Some(wider.clone()),
        },
    }
}

pub(super) type Widening = fn(&DataType, &DataType, bool) -> Option<DataType>;

/// Casts all of `exprs` to the type in which they meet. `what` names them in the error.
pub(super) fn unify(mut exprs: Vec<&mut Expr>, widen: Widening, ansi: bool, what: &str) -> Result<DataType> {
    let types: Vec<_> = exprs.iter().map(|expr| expr.data_type()).collect();
    // In legacy mode a string can join types that do not meet each other, so strings go first.
    let goes_first = |data_type: &&DataType| !ansi && **data_type == DataType::String;
    let mut ordered = types.iter().filter(goes_first).chain(&types);
    let Some(common) = ordered.try_fold(DataType::Null, |common, next| widen(&common, next, ansi)) else {
        let mut names: Vec<_> = types.iter().map(DataType::to_string).collect();
        names.dedup();
        return Err(mismatch("DATA_DIFF_TYPES", format!("{what} need one type, but have {}.", names.join(", "))));
    };
    exprs.iter_mut().for_each(|expr| cast_in_place(expr, &common, ansi));
    Ok(common)
}

/// Beside a decimal, an integer becomes one: a literal with just its own digits, anything else with its type's.
pub(super) fn match_decimal(expr: &mut Expr, other: &DataType, ansi: bool) {
    let data_type = expr.data_type();
    if !(is_decimal(other) && data_type.is_integral()) {
        return;
    }
    let precision = match expr {
        Expr::Literal(Value::Int(value), _) if data_type != DataType::TinyInt => {
            value.unsigned_abs().checked_ilog10().map_or(1, |log| log as i32 + 1)
        }
        _ => decimal::digits(&data_type).map_or(0, |(precision, _)| precision),
    };
    cast_in_place(expr, &DataType::Decimal(precision as u8, 0), ansi);
}

/// The type in which the two sides of an operator meet when neither is a string in legacy mode.
pub(super) fn operand_type(operator: &str, left: &DataType, right: &DataType, ansi: bool) -> Result<DataType> {
    let has_text = *left == DataType::String || *right == DataType::String;
    let common = if ansi && has_text { wider_type(left, right, ansi) } else { wider_without_text(left, right, ansi) };
    common.ok_or_else(|| mismatch("BINARY_OP_DIFF_TYPES", format!("{operator} cannot combine {left} with {right}.")))
}
