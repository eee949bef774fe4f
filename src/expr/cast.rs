//! Converts a column from one type to another.

use super::CastMode;
use super::args::Args;
use super::decimal::{self, Rounding};
use super::read::{Row, null_rows};
use crate::data::text::{self, MICROS_PER_DAY, MICROS_PER_SECOND};
use crate::data::{Column, DataType, Lists, NO_ROW, Values, Vector};
use crate::{Error, Result};

const TO_GET_NULL: &str = "Use try_cast to get NULL instead.";

/// The bits of an `i64` that an integer type does not use.
pub(super) fn spare_bits(data_type: &DataType) -> u32 {
    match data_type {
        DataType::TinyInt => 56,
        DataType::SmallInt => 48,
        DataType::Int | DataType::Date => 32,
        _ => 0,
    }
}

/// The value cut to its type's width; `None` if that changes it and it may not wrap.
#[inline]
pub(super) fn narrow(value: i64, spare_bits: u32, wraps: bool) -> Option<i64> {
    let cut = (value << spare_bits) >> spare_bits;
    (wraps || cut == value).then_some(cut)
}

pub(super) fn convert(args: &Args) -> Result<Vector> {
    let from = args.data_type(0);
    let all_null = || Ok(Vector::empty(args.result.clone()).gather(&vec![NO_ROW; args.rows], true));
    match (from, args.result) {
        _ if from == args.result => Ok(Vector::clone(&args.columns[0].flat())),
        (DataType::Null, _) => all_null(),
        (DataType::Decimal(_, scale), DataType::String) if args.mode == CastMode::Legacy => {
            args.texts(|row, out| write_java_decimal(out, row.at(0).wide(), *scale))
        }
        (_, DataType::String) => args.texts(|row, out| text::write_value(out, row.at(0).vector, row.at(0).index)),
        (DataType::String, _) => from_text(args),
        (DataType::Array(_), DataType::Array(item)) => convert_items(args, item),
        (DataType::Date, DataType::Timestamp) => {
            args.unary(|days: i64| days.checked_mul(MICROS_PER_DAY), Some(&|row| overflow(args, row)))
        }
        (DataType::Timestamp, DataType::Date) => {
            args.unary(|micros: i64| Some(micros.div_euclid(MICROS_PER_DAY)), None)
        }
        (DataType::Date, _) => all_null(),
        (DataType::Float | DataType::Double, _) => from_floating(args),
        _ => from_exact(args),
    }
}

fn convert_items(args: &Args, item: &DataType) -> Result<Vector> {
    let input = args.columns[0].flat();
    let Lists { offsets, items } = input.lists().clone();
    let (rows, columns) = (items.len(), &[Column::from(*items)]);
    let items = convert(&Args { columns, rows, result: item, ..*args })?.into();
    Ok(Vector::new(args.result.clone(), Values::Lists(Lists { offsets, items }), null_rows(&args.columns[0])))
}

/// From booleans, integers, decimals and timestamps, all of which are integers with a scale.
fn from_exact(args: &Args) -> Result<Vector> {
    let from = args.data_type(0);
    let is_timestamp = *from == DataType::Timestamp;
    let scale = if is_timestamp { 6 } else { decimal::scale_of(from) };
    let (spare, wraps) = (spare_bits(args.result), args.mode == CastMode::Legacy);
    let overflow = &|row: Row| overflow(args, row);
    match args.result {
        DataType::Boolean => args.unary(|value: i128| Some(i64::from(value != 0)), None),
        DataType::Float if scale == 0 => args.unary(|value: i128| Some(f64::from(value as f32)), None),
        DataType::Float | DataType::Double if from.is_wide_decimal() => {
            args.unary(|value: i128| Some(decimal::to_double(value, scale)), None)
        }
        DataType::Double if scale == 0 => args.unary(|value: i64| Some(value as f64), None),
        DataType::Float | DataType::Double => {
            args.unary(|value: i64| Some(decimal::to_double(value.into(), scale)), None)
        }
        &DataType::Decimal(precision, to_scale) => {
            let rescale = |value| decimal::shift(value, i32::from(to_scale) - scale, Rounding::HalfUp);
            args.unary(|value| rescale(value).filter(|&value| decimal::fits(value, precision)), Some(overflow))
        }
        DataType::Timestamp if *from == DataType::Boolean => args.unary(Some::<i64>, None),
        DataType::Timestamp if from.is_integral() => {
            args.unary(|seconds: i64| Some(seconds.saturating_mul(MICROS_PER_SECOND)), None)
        }
        DataType::Timestamp => {
            let micros = |size: i128| decimal::shift(size, 6 - scale, Rounding::Floor);
            args.unary(|value: i128| Some((micros(value.abs())? * value.signum()) as i64), None)
        }
        _ if is_timestamp => {
            args.unary(|micros: i64| narrow(micros.div_euclid(MICROS_PER_SECOND), spare, false), Some(overflow))
        }
        _ if matches!(from, DataType::Decimal(..)) => {
            let unit = decimal::power_of_ten(scale as u8);
            let whole = |value: i128| Some(value / unit).filter(|&whole| wraps || i64::try_from(whole).is_ok());
            args.unary(|value| narrow(whole(value)? as i64, spare, wraps), Some(overflow))
        }
        _ => args.unary(|value| narrow(value, spare, wraps), Some(overflow)),
    }
}

fn from_floating(args: &Args) -> Result<Vector> {
    let spare = spare_bits(args.result);
    match args.result {
        DataType::Boolean => args.unary(|value: f64| Some(i64::from(value != 0.0)), None),
        DataType::Float | DataType::Double => args.unary(Some::<f64>, None),
        DataType::Timestamp => args.unary(
            |seconds: f64| seconds.is_finite().then_some((seconds * MICROS_PER_SECOND as f64) as i64),
            Some(&|row| malformed(args, row)),
        ),
        &DataType::Decimal(precision, scale) => args.numbers(&mut |row| {
            let Some((digits, from_scale)) = decimal::from_double(row.at(0).double()) else { return Ok(None) };
            match decimal::shift(digits, i32::from(scale) - from_scale, Rounding::HalfUp) {
                Some(value) if decimal::fits(value, precision) => Ok(Some(value)),
                _ => args.fail(|| overflow(args, row)),
            }
        }),
        // The JVM saturates to an int or a long, and wraps from there to the narrower types.
        _ if args.mode == CastMode::Legacy => args.unary(
            |value: f64| narrow(if spare == 0 { value as i64 } else { (value as i32).into() }, spare, true),
            None,
        ),
        _ => args.unary(
            |value: f64| narrow(value as i64, spare, false).filter(|_| value.abs() <= i64::MAX as f64),
            Some(&|row| overflow(args, row)),
        ),
    }
}

fn from_text(args: &Args) -> Result<Vector> {
    let ints = |parse: &dyn Fn(&str) -> Option<i64>| {
        args.numbers(&mut |row| parse(row.text(0)).map_or_else(|| args.fail(|| malformed(args, row)), |v| Ok(Some(v))))
    };
    match args.result {
        DataType::Boolean => ints(&parse_boolean),
        DataType::Date => ints(&text::parse_date),
        DataType::Timestamp => ints(&text::parse_timestamp),
        DataType::Float | DataType::Double => args.numbers(&mut |row| {
            let value = match args.result {
                DataType::Float => text::parse_floating::<f32>(row.text(0)).map(f64::from),
                _ => text::parse_double(row.text(0)),
            };
            if value.is_some() { Ok(value) } else { args.fail(|| malformed(args, row)) }
        }),
        &DataType::Decimal(precision, scale) => args.numbers(&mut |row| {
            let value = text::parse_decimal(row.text(0), precision, scale);
            let is_number = || text::trim(row.text(0)).parse().is_ok_and(f64::is_finite);
            let error = || if is_number() { overflow(args, row) } else { malformed(args, row) };
            if value.is_some() { Ok(value) } else { args.fail(error) }
        }),
        _ => ints(&|text| narrow(parse_integer(text, args.mode == CastMode::Legacy)?, spare_bits(args.result), false)),
    }
}

fn parse_boolean(text: &str) -> Option<i64> {
    let is_any = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(text::trim(text)));
    let is_true = is_any(["t", "true", "y", "yes", "1"]);
    (is_true || is_any(["f", "false", "n", "no", "0"])).then_some(is_true.into())
}

fn parse_integer(text: &str, drops_fraction: bool) -> Option<i64> {
    let text = text::trim(text);
    text.parse().ok().or_else(|| {
        let (whole, fraction) = text.split_once('.').filter(|_| drops_fraction)?;
        let whole = if matches!(whole, "" | "-" | "+") { 0 } else { whole.parse().ok()? };
        fraction.bytes().all(|byte| byte.is_ascii_digit()).then_some(whole)
    })
}

/// Java's `BigDecimal.toString`, which gives values under 10^-6 an exponent.
pub(super) fn write_java_decimal(out: &mut String, unscaled: i128, scale: u8) {
    let decimals = unscaled.unsigned_abs().checked_ilog10().unwrap_or(0) as u8;
    if scale <= decimals + 6 {
        return text::write_decimal(out, unscaled, scale);
    }
    text::write_decimal(out, unscaled, decimals);
    out.push_str("E-");
    text::write_padded(out, (scale - decimals).into(), 1);
}

fn malformed(args: &Args, row: Row) -> Error {
    Error::new("CAST_INVALID_INPUT", format!("The value {} is not a valid {}. {TO_GET_NULL}", row.at(0), args.result))
}

fn overflow(args: &Args, row: Row) -> Error {
    let is_decimal = matches!(args.result, DataType::Decimal(..));
    let class = if is_decimal { "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION" } else { "CAST_OVERFLOW" };
    Error::new(class, format!("The value {} does not fit in {}. {TO_GET_NULL}", row.at(0), args.result))
}
