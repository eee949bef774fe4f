//! Literals: numbers with Spark's suffixes, strings with its escapes, dates and intervals.

use sqlparser::ast;

use super::parse_type;
use super::types::decimal;
use crate::data::{DataType, Value, text};
use crate::expr::Expr;
use crate::{Error, Result};

pub const NUMBER_SUFFIXES: [&str; 6] = ["BD", "D", "F", "L", "S", "Y"];

/// `sign` is a minus that stands directly before a number, which Spark reads as part of it.
pub fn literal(value: &ast::Value, sign: &str) -> Result<Expr> {
    match value {
        ast::Value::Number(digits, is_long) => number(&format!("{sign}{digits}{}", if *is_long { "L" } else { "" })),
        ast::Value::SingleQuotedString(body) => Ok(Expr::text(&unescape(body, '\''))),
        ast::Value::Boolean(value) => Ok(Expr::boolean(*value)),
        ast::Value::Null => Ok(Expr::null(DataType::Null)),
        ast::Value::Placeholder(name) => Err(Error::new(
            "UNBOUND_SQL_PARAMETER",
            format!("The parameter {name} has no value. Write one in its place."),
        )),
        other => Err(Error::unsupported(format_args!("the literal {other}"))),
    }
}

fn number(written: &str) -> Result<Expr> {
    let upper = written.to_ascii_uppercase();
    let digits = upper.trim_end_matches(char::is_alphabetic);
    let integer = |value: Option<i64>, data_type| Some(Expr::Literal(Value::Int(value?), data_type));
    let floating = |value: Option<f64>, data_type| {
        Some(Expr::Literal(Value::Double(value.filter(|value| value.is_finite())?), data_type))
    };
    let expr = match &upper[digits.len()..] {
        "Y" => integer(digits.parse::<i8>().ok().map(i64::from), DataType::TinyInt),
        "S" => integer(digits.parse::<i16>().ok().map(i64::from), DataType::SmallInt),
        "L" => integer(digits.parse().ok(), DataType::BigInt),
        "F" => floating(digits.parse::<f32>().ok().map(f64::from), DataType::Float),
        "BD" => return decimal_number(digits),
        suffix if suffix == "D" || digits.contains('E') => floating(digits.parse().ok(), DataType::Double),
        _ => match digits.parse::<i64>() {
            Ok(value) => {
                integer(Some(value), if i32::try_from(value).is_ok() { DataType::Int } else { DataType::BigInt })
            }
            Err(_) => return decimal_number(digits),
        },
    };
    expr.ok_or_else(|| {
        Error::new("INVALID_NUMERIC_LITERAL_RANGE", format!("The number {written} does not fit its type."))
    })
}

fn decimal_number(digits: &str) -> Result<Expr> {
    let (mantissa, exponent) = digits.split_once('E').unwrap_or((digits, "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i64);
    let scale = decimals - i64::from(exponent.parse().unwrap_or(i16::MAX));
    let significant = mantissa.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count() as i64;
    let (precision, scale) = ((significant.max(1) - scale.min(0)).max(scale), scale.max(0));
    let data_type = decimal(precision as u32, scale as u32)?;
    let unscaled = text::parse_decimal(digits, precision as u8, scale as u8).unwrap_or_default();
    let value = if data_type.is_wide_decimal() { Value::Wide(unscaled) } else { Value::Int(unscaled as i64) };
    Ok(Expr::Literal(value, data_type))
}

/// `DATE '2026-07-25'` or `TIMESTAMP '...'`.
pub fn typed_literal(typed: &ast::TypedString) -> Result<Expr> {
    let (name, written) = (typed.data_type.to_string(), typed.value.value.clone().into_string().unwrap_or_default());
    let data_type = parse_type(&name)?;
    let value = match data_type {
        DataType::Date => text::parse_date(&written),
        DataType::Timestamp => text::parse_timestamp(&written),
        _ => return Err(Error::new("UNSUPPORTED_TYPED_LITERAL", format!("There are no {name} literals. Use CAST."))),
    };
    let invalid = || Error::new("INVALID_TYPED_LITERAL", format!("'{written}' is not a valid {name}."));
    Ok(Expr::Literal(Value::Int(value.ok_or_else(invalid)?), data_type))
}

/// Each amount in an interval, with its unit in the singular.
pub fn interval_parts(interval: &ast::Interval) -> Result<Vec<[Expr; 2]>> {
    let unit = interval.leading_field.as_ref().map_or(String::new(), ToString::to_string);
    let written = format!("{} {unit}", interval.value).replace('\'', "").to_ascii_uppercase();
    let words: Vec<_> = written.split_whitespace().collect();
    let part = |pair: &[&str]| {
        let [amount, unit] = pair else { return None };
        Some([
            Expr::Literal(Value::Int(amount.parse().ok()?), DataType::BigInt),
            Expr::text(unit.trim_end_matches('S')),
        ])
    };
    let parts = words.chunks(2).take(10).map(part).collect::<Option<Vec<_>>>();
    let parts = parts.filter(|parts| parts.len() < 10 && interval.last_field.is_none());
    parts.ok_or_else(|| {
        Error::unsupported(format_args!("{interval}. Use a whole number and a unit, as in INTERVAL 3 DAYS"))
    })
}

/// The value of the text between two quotes.
pub fn unescape(body: &str, quote: char) -> String {
    let (mut units, mut rest): (Vec<u16>, _) = (Vec::new(), body);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let code = |skipped, length, radix| {
            let digits = rest.get(skipped..skipped + length).filter(|digits: &&str| !digits.starts_with('+'))?;
            Some((u32::from_str_radix(digits, radix).ok()?, skipped + length))
        };
        let (code, length) = match (first, rest.chars().next()) {
            ('\\', Some('u')) => code(1, 4, 16).unwrap_or(('u'.into(), 1)),
            ('\\', Some('U')) => code(1, 8, 16).unwrap_or(('U'.into(), 1)),
            ('\\', Some('0')) => code(0, 3, 8).unwrap_or((0, 1)),
            ('\\', Some('1')) => code(0, 3, 8).unwrap_or(('1'.into(), 1)),
            ('\\', Some('b')) => (8, 1),
            ('\\', Some('n')) => (10, 1),
            ('\\', Some('r')) => (13, 1),
            ('\\', Some('t')) => (9, 1),
            ('\\', Some('Z')) => (26, 1),
            // These two keep their backslash, for LIKE.
            ('\\', Some('%' | '_')) => (first.into(), 0),
            ('\\', Some(other)) => (other.into(), other.len_utf8()),
            (_, Some(second)) if first == quote && second == quote => (first.into(), 1),
            _ => (first.into(), 0),
        };
        rest = &rest[length..];
        // Two escapes can be the halves of one character, as in Java.
        match char::from_u32(code) {
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
    }
    String::from_utf16_lossy(&units)
}
