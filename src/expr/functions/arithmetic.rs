//! The arithmetic and bit operators.

use ethnum::I256;

use crate::data::{DataType, Vector};
use crate::expr::args::Args;
use crate::expr::cast::{narrow, spare_bits};
use crate::expr::coerce::Param::{Any, Int, Number};
use crate::expr::coerce::{cast_in_place, is_decimal, match_decimal, mismatch, operand_type};
use crate::expr::decimal::{self, Rounding};
use crate::expr::function::{Definition, Fails, Kernel, define};
use crate::expr::print::{infix, plain};
use crate::expr::read::Row;
use crate::expr::resolve::unexpected_type;
use crate::expr::{CastMode, Expr, Function, Style};
use crate::{Error, Result};

pub const FUNCTIONS: &[Definition] = &[
    operator(&["+", "try_add"], add).fails(Fails::OnOverflow),
    operator(&["-", "try_subtract"], subtract).fails(Fails::OnOverflow),
    operator(&["*", "try_multiply"], multiply).fails(Fails::OnOverflow),
    operator(&["/", "try_divide"], divide).fails(Fails::UnderAnsi).nullable(),
    operator(&["%", "mod", "try_mod"], remainder).fails(Fails::UnderAnsi).nullable(),
    operator(&["pmod"], remainder).fails(Fails::UnderAnsi).nullable(),
    operator(&["div"], integer_divide).fails(Fails::UnderAnsi).nullable().printed(infix),
    operator(&["&"], |args| args.binary(|a: i64, b| Some(a & b), None)),
    operator(&["|"], |args| args.binary(|a: i64, b| Some(a | b), None)),
    operator(&["^"], |args| args.binary(|a: i64, b| Some(a ^ b), None)),
    define(&["~"], &[Any], Any, |args| args.unary(|a: i64| Some(!a), None)).typed(type_bits).printed(print_prefix),
    define(&["shiftleft", "<<"], &[Any, Int], Any, shift).typed(type_bits).printed(print_operator),
    define(&["shiftright", ">>"], &[Any, Int], Any, shift).typed(type_bits).printed(print_operator),
    define(&["shiftrightunsigned"], &[Any, Int], Any, shift).typed(type_bits),
    define(&["negative", "unary -"], &[Number], Any, change_sign).fails(Fails::OnOverflow).printed(print_prefix),
    define(&["positive", "unary +"], &[Number], Any, |args| Ok(Vector::clone(&args.columns[0].flat())))
        .printed(|_, parts, style| print_prefix("unary +", parts, style)),
    define(&["abs"], &[Number], Any, change_sign).fails(Fails::OnOverflow),
];

const fn operator(names: &'static [&'static str], kernel: Kernel) -> Definition {
    define(names, &[Any, Any], Any, kernel).typed(type_operator).printed(print_operator)
}

fn print_operator(name: &str, parts: &[String], style: Style) -> String {
    if name.starts_with(char::is_alphabetic) { plain(name, parts, style) } else { infix(name, parts, style) }
}

fn print_prefix(name: &str, parts: &[String], style: Style) -> String {
    let Some(symbol) = name.strip_prefix("unary ").or((name == "~").then_some(name)) else {
        return plain(name, parts, style);
    };
    match style {
        Style::Name if symbol != "~" => format!("({symbol} {})", parts[0]),
        Style::Name => format!("~{}", parts[0]),
        Style::Plan | Style::Sql => format!("({symbol}({}))", parts[0]),
    }
}

fn type_bits(function: Function, args: &mut [Expr]) -> Result<DataType> {
    let data_type = match args[0].data_type() {
        DataType::BigInt => DataType::BigInt,
        integral if integral.is_integral() && function.is("~") => integral,
        DataType::Null => DataType::Int,
        other if !function.is("~") && Int.accept(&other, function.ansi()).is_some() => DataType::Int,
        _ => return Err(unexpected_type(function, args, 0, "an integer")),
    };
    cast_in_place(&mut args[0], &data_type, function.ansi());
    Ok(data_type)
}

fn type_operator(function: Function, args: &mut [Expr]) -> Result<DataType> {
    let (symbol, ansi) = (function.definition.names[0], function.ansi());
    let is_bitwise = matches!(symbol, "&" | "|" | "^");
    for arg in args.iter_mut().filter(|arg| !ansi && arg.data_type() == DataType::String) {
        cast_in_place(arg, &DataType::Double, ansi);
    }
    for (own, other) in [(0, 1), (1, 0)] {
        let other = args[other].data_type();
        match_decimal(&mut args[own], &other, ansi);
    }
    let (left, right) = (args[0].data_type(), args[1].data_type());
    let mut common = operand_type(function.name, &left, &right, ansi)?;
    if symbol == "/" && (!is_decimal(&common) || left == DataType::Null) && common.is_numeric()
        || common == DataType::Null
    {
        common = if is_bitwise { DataType::Int } else { DataType::Double };
    }
    if symbol == "div" && (common.is_integral() || left == DataType::Null && right == DataType::Null) {
        common = DataType::BigInt;
    }
    if !common.is_numeric() || is_bitwise && !common.is_integral() || symbol == "div" && common.is_floating() {
        let subclass = if left == right { "BINARY_OP_WRONG_TYPE" } else { "BINARY_OP_DIFF_TYPES" };
        return Err(mismatch(subclass, format!("{} does not apply to {left} and {right}.", function.name)));
    }
    // Two decimals keep their own types.
    for arg in args.iter_mut().filter(|arg| !is_decimal(&common) || !is_decimal(&arg.data_type())) {
        cast_in_place(arg, &common, ansi);
    }
    Ok(match (decimal::digits(&args[0].data_type()), decimal::digits(&args[1].data_type())) {
        _ if symbol == "div" => DataType::BigInt,
        (Some(left), Some(right)) if is_decimal(&common) => decimal_result(symbol, left, right),
        _ => common,
    })
}

fn decimal_result(symbol: &str, (p1, s1): (i32, i32), (p2, s2): (i32, i32)) -> DataType {
    let (whole_digits, scale) = match symbol {
        "+" | "-" => ((p1 - s1).max(p2 - s2) + 1, s1.max(s2)),
        "*" => (p1 - s1 + p2 - s2 + 1, s1 + s2),
        "/" => (p1 - s1 + s2, 6.max(s1 + p2 + 1)),
        _ => ((p1 - s1).min(p2 - s2), s1.max(s2)),
    };
    decimal::bounded(whole_digits + scale, scale, 6)
}

/// Why a row of `args` has no result.
fn failure(args: &Args, row: Row) -> Error {
    let operands: Vec<_> = row.cells().map(|cell| cell.to_string()).collect();
    let print = if operands.len() == 1 { print_prefix } else { print_operator };
    let shown = print(args.name, &operands, Style::Name);
    let divisor = row.get(1).filter(|_| matches!(args.name, "/" | "div" | "%" | "mod" | "pmod"));
    if divisor.is_some_and(|divisor| divisor.vector.data_type.is_floating() || divisor.wide() == 0) {
        let (class, safe) = match args.name {
            "/" | "div" => ("DIVIDE_BY_ZERO", "try_divide"),
            _ => ("REMAINDER_BY_ZERO", "try_mod"),
        };
        return Error::new(class, format!("{shown} divides by zero. Use {safe} to get NULL instead."));
    }
    let class = match args.result {
        DataType::Decimal(..) => "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
        DataType::TinyInt | DataType::SmallInt if operands.len() == 2 => "BINARY_ARITHMETIC_OVERFLOW",
        _ => "ARITHMETIC_OVERFLOW",
    };
    Error::new(class, format!("{shown} does not fit in {}. Cast an operand to a wider type.", args.result))
}

/// `apply` also says whether it overflowed 64 bits.
#[inline]
fn integers(args: &Args, apply: impl Fn(i64, i64) -> (i64, bool)) -> Result<Vector> {
    let (spare, wraps) = (spare_bits(args.result), args.mode == CastMode::Legacy);
    let checked = |a, b| {
        let (value, has_overflowed) = apply(a, b);
        narrow(value, spare, wraps).filter(|_| wraps || !has_overflowed)
    };
    args.binary(checked, Some(&|row| failure(args, row)))
}

/// Decimals of any size. `apply` gives an exact result with `scale` digits after the point.
fn wide_decimals(args: &Args, scale: i32, apply: &dyn Fn(i128, i128) -> Option<I256>) -> Result<Vector> {
    let (precision, result_scale) = decimal::digits(args.result).unwrap_or_default();
    let rounded = |a, b| {
        let exact = apply(a, b)?;
        let value = match i128::try_from(exact) {
            Ok(exact) => decimal::shift(exact, result_scale - scale, Rounding::HalfUp),
            Err(_) => decimal::wide_quotient(exact, I256::ONE, result_scale - scale),
        };
        value.filter(|&value| decimal::fits(value, precision as u8))
    };
    args.binary(rounded, Some(&|row| failure(args, row)))
}

/// The scale that both operands can be brought to, and the factor that brings each there.
fn alignment(args: &Args) -> (i32, i128, i128) {
    let [left, right] = [0, 1].map(|side| decimal::scale_of(args.data_type(side)));
    let scale = left.max(right);
    (scale, decimal::power_of_ten((scale - left) as u8), decimal::power_of_ten((scale - right) as u8))
}

fn product(a: i128, b: i128) -> I256 {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => (i128::from(a) * i128::from(b)).into(),
        _ => I256::from(a) * I256::from(b),
    }
}

fn add(args: &Args) -> Result<Vector> {
    match args.result {
        DataType::Float | DataType::Double => args.binary(|a: f64, b| Some(a + b), None),
        DataType::Decimal(..) => add_decimals(args, 1),
        _ => integers(args, i64::overflowing_add),
    }
}

fn subtract(args: &Args) -> Result<Vector> {
    match args.result {
        DataType::Float | DataType::Double => args.binary(|a: f64, b| Some(a - b), None),
        DataType::Decimal(..) => add_decimals(args, -1),
        _ => integers(args, i64::overflowing_sub),
    }
}

fn add_decimals(args: &Args, sign: i128) -> Result<Vector> {
    let (scale, left, right) = alignment(args);
    if args.result.is_wide_decimal() {
        return wide_decimals(args, scale, &|a, b| Some(product(a, left) + product(b, sign * right)));
    }
    // A narrow result type has room for every sum and product of its operands' types.
    args.binary(|a: i64, b| Some(a * left as i64 + b * (sign * right) as i64), None)
}

fn multiply(args: &Args) -> Result<Vector> {
    match args.result {
        DataType::Float | DataType::Double => args.binary(|a: f64, b| Some(a * b), None),
        wide if wide.is_wide_decimal() => {
            let scale = decimal::scale_of(args.data_type(0)) + decimal::scale_of(args.data_type(1));
            wide_decimals(args, scale, &|a, b| Some(product(a, b)))
        }
        _ => integers(args, i64::overflowing_mul),
    }
}

fn divide(args: &Args) -> Result<Vector> {
    let Some((_, scale)) = decimal::digits(args.result) else {
        return args.binary(|a: f64, b| (b != 0.0).then(|| a / b), Some(&|row| failure(args, row)));
    };
    let shift = scale - decimal::scale_of(args.data_type(0)) + decimal::scale_of(args.data_type(1));
    wide_decimals(args, scale, &|a, b| decimal::quotient(a, b, shift).map(I256::from))
}

fn integer_divide(args: &Args) -> Result<Vector> {
    let failure = &|row: Row| failure(args, row);
    if is_decimal(args.data_type(0)) {
        let (_, left, right) = alignment(args);
        return args.binary(|a, b| Some(product(a, left).checked_div(product(b, right))?.as_i64()), Some(failure));
    }
    let wraps = args.mode == CastMode::Legacy;
    args.binary(|a: i64, b| if wraps && b == -1 { Some(a.wrapping_neg()) } else { a.checked_div(b) }, Some(failure))
}

/// `%`, or `pmod`, which moves a negative remainder up by the divisor.
fn remainder(args: &Args) -> Result<Vector> {
    let (is_pmod, failure) = (args.name == "pmod", &|row: Row| failure(args, row));
    match args.result {
        DataType::Float | DataType::Double => {
            let rest = |a: f64, b: f64| if is_pmod && a % b < 0.0 { (a % b + b) % b } else { a % b };
            args.binary(|a, b| (b != 0.0).then(|| rest(a, b)), Some(failure))
        }
        DataType::Decimal(..) => {
            let (scale, left, right) = alignment(args);
            wide_decimals(args, scale, &|a, b| {
                let divisor = product(b, right);
                let rest = product(a, left).checked_rem(divisor)?;
                Some(if is_pmod && rest < 0 { (rest + divisor) % divisor } else { rest })
            })
        }
        _ => {
            let rest = |a: i64, b: i64| match a.wrapping_rem(b) {
                rest if is_pmod && rest < 0 && b > 0 => rest + b,
                rest => rest,
            };
            args.binary(|a, b| (b != 0).then(|| rest(a, b)), Some(failure))
        }
    }
}

fn change_sign(args: &Args) -> Result<Vector> {
    let always = args.name != "abs";
    match args.result {
        DataType::Float | DataType::Double => args.unary(|a: f64| Some(if always { -a } else { a.abs() }), None),
        wide if wide.is_wide_decimal() => args.unary(|a: i128| Some(if always { -a } else { a.abs() }), None),
        _ => {
            let (spare, wraps) = (spare_bits(args.result), args.mode == CastMode::Legacy);
            let changed = |a: i64| narrow(if always { a.wrapping_neg() } else { a.wrapping_abs() }, spare, wraps);
            args.unary(|a| changed(a).filter(|_| wraps || a != i64::MIN), Some(&|row| failure(args, row)))
        }
    }
}

fn shift(args: &Args) -> Result<Vector> {
    let spare = spare_bits(args.result);
    let shifted = |value: i64, bits: i64| match args.name {
        "shiftleft" | "<<" => value << bits,
        "shiftright" | ">>" => value >> bits,
        _ => ((value as u64 & u64::MAX >> spare) >> bits) as i64,
    };
    args.numbers(&mut |row| Ok(narrow(shifted(row.int(0), row.int(1) & i64::from(63 - spare)), spare, true)))
}
