//! The optimizer's rules for expressions, as far as they change a plan or its filters.

use super::coerce::is_up_cast;
use super::{CastMode, Comparison, Draws, Expr, Input, evaluate, functions};
use crate::data::{DataType, Value};

pub fn simplify(mut expr: Expr) -> Expr {
    simplify_in_place(&mut expr);
    expr
}

fn simplify_in_place(expr: &mut Expr) {
    // Writing out a repeated `rand` would draw it twice.
    while let Expr::Call { function, args, .. } = expr
        && (!function.repeats_first() || args[0].is_deterministic())
        && let Some(expanded) = function.expanded(args)
    {
        *expr = expanded;
    }
    expr.children_mut().into_iter().for_each(simplify_in_place);
    *expr = simplify_node(std::mem::replace(expr, Expr::null(DataType::Null)));
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr, Expr::Literal(..))
}

fn is_null(expr: &Expr) -> bool {
    matches!(expr, Expr::Literal(Value::Null, _))
}

fn is_boolean(expr: &Expr, value: bool) -> bool {
    *expr == Expr::boolean(value)
}

/// The value of an expression without columns. One that fails is left for the rows that reach it.
fn fold(expr: &Expr) -> Option<Expr> {
    let column = evaluate(expr, &Input { attributes: &[], columns: &[], rows: 1, draws: Draws::Even }).ok()?;
    Some(Expr::Literal(column.value(0), expr.data_type()))
}

/// Simplifies a node whose children are already simple.
#[inline(never)]
fn simplify_node(expr: Expr) -> Expr {
    let children = expr.children();
    if matches!(expr, Expr::Column(_) | Expr::Literal(..) | Expr::Rand { .. }) {
        return expr;
    }
    if children.iter().all(|child| is_literal(child))
        && let Some(folded) = fold(&expr)
    {
        return folded;
    }
    if expr.propagates_null() && children.iter().any(|child| is_null(child)) {
        return Expr::null(expr.data_type());
    }
    match expr {
        Expr::Cast { input, to, .. } if input.data_type() == to => *input,
        Expr::IsNull(operand) if !operand.nullable() => Expr::boolean(false),
        Expr::IsNotNull(operand) if !operand.nullable() => Expr::boolean(true),
        Expr::Not(operand) => negate(*operand),
        Expr::And(left, right) => connect(Connective::And, *left, *right),
        Expr::Or(left, right) => connect(Connective::Or, *left, *right),
        Expr::Compare(op, left, right) => comparison(op, *left, *right),
        Expr::In(needle, list) => in_list(*needle, list),
        Expr::Case { branches, otherwise } => case(branches, *otherwise),
        Expr::Coalesce(choices) => coalesce(choices),
        Expr::Call { function, args, data_type } if function.is("concat") => {
            let parts = args.into_iter().flat_map(|arg| match arg {
                Expr::Call { function: inner, args, .. } if inner == function => args,
                other => vec![other],
            });
            Expr::Call { function, args: parts.collect(), data_type }
        }
        Expr::Call { function, ref args, .. } if function.is("like") => {
            functions::simplify_like(function, args).unwrap_or(expr)
        }
        other => other,
    }
}

fn negate(operand: Expr) -> Expr {
    match operand {
        Expr::Not(inner) => *inner,
        Expr::IsNull(inner) => Expr::IsNotNull(inner),
        Expr::IsNotNull(inner) => Expr::IsNull(inner),
        Expr::And(left, right) => connect(Connective::Or, negate(*left), negate(*right)),
        Expr::Or(left, right) => connect(Connective::And, negate(*left), negate(*right)),
        Expr::Compare(Comparison::Less, left, right) => Expr::Compare(Comparison::GreaterOrEqual, left, right),
        Expr::Compare(Comparison::LessOrEqual, left, right) => Expr::Compare(Comparison::Greater, left, right),
        Expr::Compare(Comparison::Greater, left, right) => Expr::Compare(Comparison::LessOrEqual, left, right),
        Expr::Compare(Comparison::GreaterOrEqual, left, right) => Expr::Compare(Comparison::Less, left, right),
        Expr::Literal(Value::Null, _) => operand,
        other => Expr::Not(other.into()),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Connective {
    And,
    Or,
}

impl Connective {
    fn dual(self) -> Self {
        if self == Self::And { Self::Or } else { Self::And }
    }

    fn join(self, left: Expr, right: Expr) -> Expr {
        if self == Self::And { Expr::And(left.into(), right.into()) } else { Expr::Or(left.into(), right.into()) }
    }

    fn join_all<'a>(self, operands: impl Iterator<Item = &'a Expr>) -> Option<Expr> {
        operands.cloned().reduce(|left, right| self.join(left, right))
    }

    fn operands(self, expr: &Expr) -> Vec<&Expr> {
        match (self, expr) {
            (Self::And, Expr::And(left, right)) | (Self::Or, Expr::Or(left, right)) => {
                let mut operands = self.operands(left);
                operands.extend(self.operands(right));
                operands
            }
            _ => vec![expr],
        }
    }
}

fn connect(connective: Connective, left: Expr, right: Expr) -> Expr {
    let decisive = connective == Connective::Or;
    if is_boolean(&left, decisive) || is_boolean(&right, !decisive) {
        return left;
    }
    if is_boolean(&right, decisive) || is_boolean(&left, !decisive) {
        return right;
    }
    if connective.operands(&left).contains(&&right) && right.is_deterministic() {
        return left;
    }
    // `(k AND a) OR (k AND b)` is `k AND (a OR b)`, which can reveal a join key.
    let dual = connective.dual();
    let sides = [dual.operands(&left), dual.operands(&right)];
    let is_shared = |operand: &&Expr| sides.iter().all(|side| side.contains(operand)) && operand.is_deterministic();
    let Some(shared) = dual.join_all(sides[0].iter().copied().filter(is_shared)) else {
        return connective.join(left, right);
    };
    match sides.each_ref().map(|side| dual.join_all(side.iter().copied().filter(|operand| !is_shared(operand)))) {
        [Some(left), Some(right)] => dual.join(shared, connective.join(left, right)),
        _ => shared,
    }
}

fn comparison(op: Comparison, left: Expr, right: Expr) -> Expr {
    let is_null_safe = op == Comparison::NullSafeEqual;
    if left == right && left.is_deterministic() && (is_null_safe || !left.nullable()) {
        return Expr::boolean(op.accepts(std::cmp::Ordering::Equal));
    }
    for (operand, constant, is_swapped) in [(&left, &right, false), (&right, &left, true)] {
        if is_null_safe && is_null(constant) {
            return simplify_node(Expr::IsNull(operand.clone().into()));
        }
        if op == Comparison::Equal || is_null_safe && !operand.nullable() {
            if is_boolean(constant, true) {
                return operand.clone();
            } else if is_boolean(constant, false) {
                return negate(operand.clone());
            }
        }
        if let Some(narrow) = widened(operand)
            && let Some(constant) = narrowed(constant, narrow.data_type())
        {
            let (left, right) = if is_swapped { (constant, narrow.clone()) } else { (narrow.clone(), constant) };
            return comparison(op, left, right);
        }
    }
    Expr::Compare(op, left.into(), right.into())
}

/// The input of a numeric cast that loses nothing.
fn widened(expr: &Expr) -> Option<&Expr> {
    let Expr::Cast { input, to, .. } = expr else { return None };
    let from = input.data_type();
    let rounds = matches!(
        (&from, to),
        (DataType::Int | DataType::BigInt, DataType::Float) | (DataType::BigInt, DataType::Double)
    );
    (from.is_numeric() && to.is_numeric() && is_up_cast(&from, to) && !rounds).then_some(input)
}

/// The same constant in a narrower type, if that type has it.
fn narrowed(constant: &Expr, to: DataType) -> Option<Expr> {
    let convert = |input: &Expr, to| {
        is_literal(input).then_some(())?;
        fold(&Expr::Cast { input: input.clone().into(), to, mode: CastMode::Try, implicit: true })
    };
    convert(constant, to).filter(|narrow| convert(narrow, constant.data_type()).as_ref() == Some(constant))
}

fn in_list(needle: Expr, mut list: Vec<Expr>) -> Expr {
    if is_null(&needle) {
        return Expr::null(DataType::Boolean);
    }
    if list.iter().all(|item| *item == list[0] && item.is_deterministic()) {
        list.truncate(1);
    }
    if list.len() == 1 {
        return simplify_node(Expr::Compare(Comparison::Equal, needle.into(), list.remove(0).into()));
    }
    if let Some(narrow) = widened(&needle)
        && let Some(list) = list.iter().map(|item| narrowed(item, narrow.data_type())).collect()
    {
        return Expr::In(narrow.clone().into(), list);
    }
    Expr::In(needle.into(), list)
}

fn case(mut branches: Vec<(Expr, Expr)>, mut otherwise: Expr) -> Expr {
    branches.retain(|(when, _)| !is_null(when) && !is_boolean(when, false));
    if let Some(certain) = branches.iter().position(|(when, _)| is_boolean(when, true)) {
        otherwise = branches.swap_remove(certain).1;
        branches.truncate(certain);
    }
    if branches.iter().all(|(when, then)| *then == otherwise && when.is_deterministic() && then.is_deterministic()) {
        return otherwise;
    }
    Expr::Case { branches, otherwise: otherwise.into() }
}

fn coalesce(mut choices: Vec<Expr>) -> Expr {
    let data_type = choices[0].data_type();
    choices.retain(|choice| !is_null(choice));
    if let Some(certain) = choices.iter().position(|choice| !choice.nullable()) {
        choices.truncate(certain + 1);
    }
    if choices.len() > 1 { Expr::Coalesce(choices) } else { choices.pop().unwrap_or(Expr::null(data_type)) }
}
