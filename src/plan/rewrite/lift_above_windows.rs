//! Spark 4.3 computes a column after a window if the window's shuffle carries that column's inputs anyway.

use crate::plan::{IdSet, Logical, LogicalOp, Named, inline};

pub fn apply(mut plan: Logical) -> Logical {
    let (LogicalOp::Project(upper), Some(mut below)) = (&mut plan.op, plan.children.first_mut()) else { return plan };
    let mut read = IdSet::new();
    while let LogicalOp::Window(_) = below.op {
        read.extend(below.op.references());
        below = &mut below.children[0];
    }
    if let (LogicalOp::Project(lower), false) = (&mut below.op, read.is_empty()) {
        let carried: IdSet =
            lower.iter().filter(|named| named.is_pass_through()).map(|named| named.attribute.id).collect();
        let can_wait = |named: &mut Named| {
            !named.is_pass_through()
                && !read.contains(&named.attribute.id)
                && named.expr.is_deterministic()
                && named.expr.references().is_subset(&carried)
        };
        let lifted: Vec<_> = lower.extract_if(.., can_wait).collect();
        upper.iter_mut().for_each(|named| named.expr = inline(&named.expr, &lifted));
    }
    plan
}
