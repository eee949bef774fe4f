//! `round`, `bround`, `floor` and `ceil`.

use crate::data::{DataType, Value, Vector};
use crate::expr::args::Args;
use crate::expr::cast::{narrow, spare_bits};
use crate::expr::coerce::Param::{Any, Int, Number};
use crate::expr::coerce::{cast_in_place, is_decimal};
use crate::expr::decimal::{self, Rounding};
use crate::expr::function::{Constant, Definition, Fails, define};
use crate::expr::print::{capitals, plain};
use crate::expr::read::Row;
use crate::expr::resolve::constant;
use crate::expr::{CastMode, Expr, Function, Style};
use crate::{Error, Result};

pub const FUNCTIONS: &[Definition] = &[
    rounding(&["round"]).defaults(&[Constant::Int(0)]).nullable().null_tolerant().fails(Fails::OnOverflow),
    rounding(&["bround"]).defaults(&[Constant::Int(0)]).nullable().null_tolerant().fails(Fails::OnOverflow),
    rounding(&["floor"]).optional(1).nullable().fails(Fails::OnOverflow).printed(print_whole),
    rounding(&["ceil", "ceiling"]).optional(1).nullable().fails(Fails::OnOverflow).printed(print_whole),
];

const fn rounding(names: &'static [&'static str]) -> Definition {
    define(names, &[Number, Int], Any, round).typed(type_rounding)
}

fn print_whole(name: &str, parts: &[String], style: Style) -> String {
    if parts.len() == 1 && name != "ceiling" { capitals(name, parts, style) } else { plain(name, parts, style) }
}

fn type_rounding(function: Function, args: &mut [Expr]) -> Result<DataType> {
    let from = args[0].data_type();
    let operand = match (&from, args.len()) {
        (DataType::Decimal(..), _) | (DataType::BigInt, 1) => from,
        (_, 1) => DataType::Double,
        _ if function.name.ends_with("round") => from,
        (DataType::Float, _) => DataType::Decimal(14, 7),
        _ => decimal::digits(&from).map_or(DataType::Decimal(30, 15), |(digits, _)| DataType::Decimal(digits as u8, 0)),
    };
    cast_in_place(&mut args[0], &operand, function.ansi());
    let wanted = if args.len() == 1 { Value::Null } else { constant(function, args, 1)? };
    let wanted = if let Value::Int(scale) = wanted { clamped(scale) } else { 0 };
    Ok(match operand {
        DataType::Decimal(_, 0) if args.len() == 1 => operand,
        DataType::Decimal(precision, scale) => {
            let (whole_digits, scale) = (i32::from(precision - scale) + 1, wanted.clamp(0, scale.into()));
            decimal::bounded(whole_digits.max(1 - wanted) + scale, scale, scale)
        }
        _ if args.len() == 1 => DataType::BigInt,
        _ => operand,
    })
}

/// No double has digits further from the point than this.
fn clamped(scale: i64) -> i32 {
    scale.clamp(-400, 400) as i32
}

fn round(args: &Args) -> Result<Vector> {
    let rounding = match args.name {
        "round" => Rounding::HalfUp,
        "bround" => Rounding::HalfEven,
        "floor" => Rounding::Floor,
        _ => Rounding::Ceiling,
    };
    let wanted = |row: Row| row.get(1).map_or(0, |scale| clamped(scale.int()));
    let from = args.data_type(0);
    match args.result {
        DataType::BigInt if from.is_floating() => to_whole(args, rounding == Rounding::Floor),
        DataType::Float | DataType::Double => {
            args.numbers(&mut |row| Ok(Some(round_double(row.at(0).double(), wanted(row), rounding))))
        }
        _ => args.numbers(&mut |row| {
            let (scale, (precision, result_scale)) =
                (decimal::scale_of(from), decimal::digits(args.result).unwrap_or_default());
            let kept = wanted(row).min(scale);
            let value = decimal::shift(row.at(0).wide(), kept - scale, rounding)
                .and_then(|value| decimal::shift(value, result_scale - kept, rounding));
            let wraps = args.mode == CastMode::Legacy;
            let value = match value {
                Some(value) if is_decimal(from) => Some(value).filter(|&value| decimal::fits(value, precision as u8)),
                Some(value) if wraps || i64::try_from(value).is_ok() => {
                    narrow(value as i64, spare_bits(from), wraps).map(i128::from)
                }
                _ => None,
            };
            value.map(Some).ok_or_else(|| overflow(args, row))
        }),
    }
}

/// Goes by the truncated value, since not every processor has an instruction for `floor`.
fn to_whole(args: &Args, is_floor: bool) -> Result<Vector> {
    let saturates = args.mode == CastMode::Legacy;
    let whole = |value: f64| {
        let truncated = value as i64;
        let step = if is_floor { -i64::from(truncated as f64 > value) } else { i64::from((truncated as f64) < value) };
        (saturates || (i64::MIN as f64..i64::MAX as f64).contains(&value) || value.is_nan())
            .then(|| truncated.saturating_add(step))
    };
    args.unary(whole, Some(&|row| overflow(args, row)))
}

fn overflow(args: &Args, row: Row) -> Error {
    let class =
        if is_decimal(args.result) { "NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION" } else { "ARITHMETIC_OVERFLOW" };
    Error::new(class, format!("{} of {} does not fit in {}.", args.name, row.at(0), args.result))
}

fn round_double(value: f64, wanted: i32, rounding: Rounding) -> f64 {
    if (0..=15).contains(&wanted) {
        // Far from a tie, the binary value and its printed digits round alike.
        let unit = decimal::power_of_ten(wanted as u8) as i64 as f64;
        let nearest = libm::round(value * unit);
        if nearest.abs() < 1e11 && (value * unit - nearest).abs() < 0.499 {
            return nearest / unit + 0.0;
        }
    }
    match decimal::from_double(value) {
        Some((digits, scale)) if wanted < scale => {
            decimal::shift(digits, wanted - scale, rounding).map_or(value, |kept| decimal::to_double(kept, wanted))
        }
        _ => value + 0.0,
    }
}
