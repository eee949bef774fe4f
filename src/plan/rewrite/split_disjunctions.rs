//! `(a.x AND b.y) OR (a.z AND b.w)` in a join's condition lets `a.x OR a.z` filter one side first.

use crate::expr::Expr;
use crate::plan::{IdSet, Logical, LogicalOp, Side};

/// What `predicate` implies about `columns` alone.
fn implied(predicate: &Expr, columns: &IdSet) -> Option<Expr> {
    match predicate {
        Expr::And(left, right) => Expr::all_of([left, right].into_iter().filter_map(|part| implied(part, columns))),
        Expr::Or(left, right) => Some(Expr::Or(implied(left, columns)?.into(), implied(right, columns)?.into())),
        other => other.references().is_subset(columns).then(|| other.clone()),
    }
}

pub fn apply(mut plan: Logical) -> Logical {
    let LogicalOp::Join(join) = &plan.op else { return plan };
    let (kind, condition) = (join.kind.clone(), join.condition.clone());
    for side in Side::BOTH.into_iter().filter(|&side| !kind.preserves(side)) {
        plan.update_child(side.index(), |input| {
            let extra = condition.as_ref().and_then(|condition| implied(condition, &input.output_ids()));
            input.filter(extra)
        });
    }
    plan
}
