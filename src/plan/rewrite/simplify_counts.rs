//! Counts that need less work than they ask for.

use crate::expr::Expr;
use crate::plan::{Aggregate, AggregateCall, AggregateFunction, Logical, LogicalOp, Named, ids_of, inline};

fn is_plain(call: &AggregateCall, function: AggregateFunction) -> bool {
    call.function == function && !call.distinct && call.filter.is_none()
}

/// Counting what is never NULL counts rows, and calls that have become equal share a buffer.
pub fn count_rows(mut plan: Logical) -> Logical {
    let LogicalOp::Aggregate(Aggregate { calls, results, .. }) = &mut plan.op else { return plan };
    let mut kept: Vec<AggregateCall> = Vec::new();
    for mut call in std::mem::take(calls) {
        if call.function == AggregateFunction::Count && !call.distinct && !call.args.iter().any(Expr::nullable) {
            call.args = vec![Expr::int(1)];
        }
        let is_same =
            |earlier: &&AggregateCall| **earlier == AggregateCall { output: earlier.output.clone(), ..call.clone() };
        match kept.iter().find(is_same).filter(|_| call.args.iter().all(Expr::is_deterministic)) {
            Some(earlier) => {
                let alias = [Named { expr: (&earlier.output).into(), attribute: call.output }];
                results.iter_mut().for_each(|result| result.expr = inline(&result.expr, &alias));
            }
            None => kept.push(call),
        }
    }
    *calls = kept;
    plan
}

/// Spark 4.3: the sum of a finer GROUP BY's row counts is one sum of ones.
pub fn sum_of_counts(mut plan: Logical) -> Logical {
    let (LogicalOp::Aggregate(upper), Some(below)) = (&mut plan.op, plan.children.first()) else { return plan };
    let LogicalOp::Aggregate(lower) = &below.op else { return plan };
    let is_row_count = |expr: &Expr| {
        let counted = inline(expr, &lower.results);
        lower.calls.iter().any(|call| {
            is_plain(call, AggregateFunction::Count)
                && call.args == [Expr::int(1)]
                && counted.as_column() == Some(&call.output)
        })
    };
    let keys: Vec<_> = upper
        .keys
        .iter()
        .map(|key| Named { expr: inline(&key.into(), &lower.results), attribute: key.clone() })
        .collect();
    let applies = !upper.calls.is_empty()
        && upper.calls.iter().all(|call| is_plain(call, AggregateFunction::Sum) && is_row_count(&call.args[0]))
        && !lower.keys.is_empty()
        && keys.iter().all(|key| key.expr.references().is_subset(&ids_of(&lower.keys)))
        && below.op.is_deterministic()
        && below.child().op.is_deterministic();
    if applies {
        let one = Expr::Literal(crate::data::Value::Int(1), crate::data::DataType::BigInt);
        upper.calls.iter_mut().for_each(|call| call.args = vec![one.clone()]);
        plan.update_child(0, |lower| lower.into_child().project(keys));
    }
    plan
}
