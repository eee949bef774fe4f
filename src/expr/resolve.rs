//! Builds typed expressions from untyped calls and operators.

use super::coerce::{Param, cast_in_place, is_decimal, match_decimal, mismatch, operand_type, unify};
use super::decimal::{self, Rounding};
use super::function::{Body, Constant};
use super::{CastMode, Comparison, Expr, Function, cast, functions, simplify, wider_type};
use crate::data::{DataType, Value};
use crate::{Error, Result};

/// Shorthands that repeat an argument double in size with each level of nesting.
const MOST_EXPANDED_NODES: usize = 20_000;

/// A function or operator, by its lower-case name.
pub fn call(name: &str, mut args: Vec<Expr>, ansi: bool) -> Result<Expr> {
    let name = functions::date_operator(name, &mut args)?.unwrap_or(name);
    let (definition, name) = functions::find(name)?;
    let mut function = Function { definition, name, mode: CastMode::of(ansi) };
    let mut args = fit_arguments(function, args)?;
    let data_type = match (definition.body, definition.typing) {
        (Body::Shorthand { rewrite, .. }, _) => {
            let expanded = rewrite(function, args.clone())?;
            check_size(&expanded, 1)?;
            if functions::is_syntax(name) {
                return Ok(expanded);
            }
            expanded.data_type()
        }
        (_, Some(typing)) => typing(function, &mut args)?,
        (_, None) => definition.result.data_type().unwrap_or_else(|| args[0].data_type()),
    };
    if name.starts_with("try_") {
        function.mode = CastMode::Try;
    }
    Ok(Expr::Call { function, args, data_type })
}

/// The error that [`call`] would give for the name alone.
pub fn check_function(name: &str) -> Result<()> {
    functions::find(name).map(|_| ())
}

fn fit_arguments(function: Function, mut args: Vec<Expr>) -> Result<Vec<Expr>> {
    let (name, definition) = (function.name, function.definition);
    let (least, most) = (definition.least_args, definition.most_args);
    if !(least..=most).contains(&args.len()) {
        let expected = match most {
            usize::MAX => format!("at least {least}"),
            _ if most == least => least.to_string(),
            _ => format!("{least} to {most}"),
        };
        let plural = if expected.ends_with(" 1") || most == 1 { "" } else { "s" };
        let message = format!("{name} takes {expected} argument{plural}, not {}.", args.len());
        return Err(Error::new("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", message));
    }
    args.extend(definition.defaults.iter().skip(args.len() - least).map(|constant| match constant {
        Constant::Int(value) => Expr::int(*value),
        Constant::Text(text) => Expr::text(text),
        Constant::True => Expr::boolean(true),
    }));
    for position in 0..args.len() {
        fit(function, &mut args, position, definition.params[position.min(definition.params.len() - 1)])?;
    }
    Ok(args)
}

/// Casts one argument to what `param` asks for.
pub(super) fn fit(function: Function, args: &mut [Expr], position: usize, param: Param) -> Result<()> {
    let accepted = param.accept(&args[position].data_type(), function.ansi());
    let to = accepted.ok_or_else(|| unexpected_type(function, args, position, param.description()))?;
    cast_in_place(&mut args[position], &to, function.ansi());
    Ok(())
}

pub(super) fn unexpected_type(function: Function, args: &[Expr], position: usize, wanted: &str) -> Error {
    let (name, found) = (function.name, args[position].data_type());
    mismatch("UNEXPECTED_INPUT_TYPE", format!("Argument {} of {name} must be {wanted}, not {found}.", position + 1))
}

/// The value of an argument that must be the same for every row.
pub(super) fn constant(function: Function, args: &[Expr], position: usize) -> Result<Value> {
    let Expr::Literal(value, _) = simplify(args[position].clone()) else {
        let message = format!("Argument {} of {} must be a constant.", position + 1, function.name);
        return Err(mismatch("NON_FOLDABLE_INPUT", message));
    };
    Ok(value)
}

/// Refuses an expression that would be too large if it were written out `copies` times.
pub fn check_size(expr: &Expr, copies: usize) -> Result<()> {
    fn size(expr: &Expr) -> usize {
        let repeats_first = matches!(expr, Expr::Call { function, .. } if function.repeats_first());
        let sizes = expr.children().into_iter().map(size).enumerate();
        1 + sizes.map(|(position, size)| if repeats_first && position == 0 { 2 * size } else { size }).sum::<usize>()
    }
    if size(expr).saturating_mul(copies) > MOST_EXPANDED_NODES {
        return Err(Error::limit("An expression may have at most 20,000 parts once its shorthands are written out."));
    }
    Ok(())
}

pub fn compare(op: Comparison, mut left: Expr, mut right: Expr, ansi: bool) -> Result<Expr> {
    if let Some(bound) = integer_bound(op, &left, &right) {
        right = bound;
    } else if let Some(bound) = integer_bound(op.mirrored(), &right, &left) {
        left = bound;
    }
    match_decimal(&mut left, &right.data_type(), ansi);
    match_decimal(&mut right, &left.data_type(), ansi);
    let is_equality = matches!(op, Comparison::Equal | Comparison::NullSafeEqual);
    let common = match (&left.data_type(), &right.data_type()) {
        (DataType::String, other) | (other, DataType::String) if !ansi && is_decimal(other) => DataType::Double,
        (DataType::String, other) | (other, DataType::String)
            if !ansi && !matches!(other, DataType::Null | DataType::Array(_)) =>
        {
            other.clone()
        }
        (DataType::Boolean, other) | (other, DataType::Boolean) if !ansi && is_equality && other.is_numeric() => {
            other.clone()
        }
        (left, right) => operand_type(op.symbol(), left, right, ansi)?,
    };
    Ok(Expr::Compare(op, cast(left, &common, ansi).into(), cast(right, &common, ansi).into()))
}

/// Spark reads `n > 1.5` as `n > 1` for an integer `n`.
fn integer_bound(op: Comparison, integer: &Expr, bound: &Expr) -> Option<Expr> {
    let (Expr::Literal(Value::Int(unscaled), DataType::Decimal(_, scale)), true) =
        (bound, integer.data_type().is_integral())
    else {
        return None;
    };
    let rounding = match op {
        Comparison::Greater | Comparison::LessOrEqual => Rounding::Floor,
        Comparison::Less | Comparison::GreaterOrEqual => Rounding::Ceiling,
        Comparison::Equal | Comparison::NullSafeEqual => return None,
    };
    let whole = decimal::shift((*unscaled).into(), -i32::from(*scale), rounding)?;
    Some(Expr::Literal(Value::Int(whole as i64), DataType::BigInt))
}

/// The condition of a WHERE, HAVING or ON.
pub fn condition(expr: Expr) -> Result<Expr> {
    match expr.data_type() {
        DataType::Boolean | DataType::Null => Ok(cast(expr, &DataType::Boolean, true)),
        other => Err(mismatch("FILTER_NOT_BOOLEAN", format!("A condition must be a boolean, not {other}."))),
    }
}

pub fn in_list(mut needle: Expr, mut list: Vec<Expr>, ansi: bool) -> Result<Expr> {
    unify(std::iter::once(&mut needle).chain(&mut list).collect(), wider_type, ansi, "The values of IN")?;
    Ok(Expr::In(needle.into(), list))
}

pub fn case(mut branches: Vec<(Expr, Expr)>, mut otherwise: Option<Expr>, ansi: bool) -> Result<Expr> {
    for (when, _) in &mut branches {
        if !matches!(when.data_type(), DataType::Boolean | DataType::Null) {
            let message = format!("A condition must be a boolean, not {}.", when.data_type());
            return Err(mismatch("UNEXPECTED_INPUT_TYPE", message));
        }
        cast_in_place(when, &DataType::Boolean, ansi);
    }
    let results = branches.iter_mut().map(|(_, then)| then).chain(&mut otherwise).collect();
    let data_type = unify(results, wider_type, ansi, "The branches of CASE or IF")?;
    Ok(Expr::Case { branches, otherwise: otherwise.unwrap_or(Expr::null(data_type)).into() })
}

impl Comparison {
    /// The comparison that means the same with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Equal | Self::NullSafeEqual => self,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NullSafeEqual => "<=>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}
