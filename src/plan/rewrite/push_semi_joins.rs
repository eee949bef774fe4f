//! A semi or anti join is a filter on its left side, and sinks like one.

use crate::expr::Expr;
use crate::plan::{JoinKind, Logical, LogicalOp, Side, inline_if_small};

pub fn apply(mut plan: Logical) -> Logical {
    let LogicalOp::Join(join) = &plan.op else { return plan };
    let (JoinKind::LeftSemi | JoinKind::LeftAnti, Some(condition)) = (&join.kind, &join.condition) else { return plan };
    let left = plan.child();
    if !left.op.is_deterministic() {
        return plan;
    }
    let right_columns = plan.children[1].output_ids();
    let reads_only = |condition: &Expr, columns| (&condition.references() - &right_columns).is_subset(&columns);
    let target = match &left.op {
        LogicalOp::Project(list) => inline_if_small(condition, list).map(|on| (0, on)),
        LogicalOp::Sort { .. } | LogicalOp::Repartition(_) | LogicalOp::Generate(_) => {
            Some((0, condition.clone())).filter(|_| reads_only(condition, left.child().output_ids()))
        }
        LogicalOp::Join(lower) if !lower.kind.only_tests_right() => Side::BOTH
            .into_iter()
            .filter(|&side| !lower.kind.fills_with_nulls(side))
            .find(|side| reads_only(condition, left.children[side.index()].output_ids()))
            .map(|side| (side.index(), condition.clone())),
        _ => None,
    };
    let Some((index, condition)) = target else { return plan };
    let join = crate::plan::Join { condition: Some(condition), ..join.clone() };
    let (right, mut left) = (plan.children.remove(1), plan.children.remove(0));
    left.update_child(index, |input| Logical::new(LogicalOp::Join(join), vec![input, right]));
    left
}
