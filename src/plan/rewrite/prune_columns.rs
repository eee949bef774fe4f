//! Drops the columns that nothing above reads, so that no exchange carries them.

use crate::expr::{Attribute, Expr};
use crate::plan::{IdSet, Logical, LogicalOp, pass_through};

pub fn apply(plan: Logical) -> Logical {
    let needed = plan.output_ids();
    prune(plan, &needed)
}

fn keep<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}

/// The result has at least the `needed` columns.
fn prune(mut plan: Logical, needed: &IdSet) -> Logical {
    let is_needed = |column: &Attribute| needed.contains(&column.id);
    let mut passed = needed.clone();
    match &mut plan.op {
        LogicalOp::Project(list) => {
            list.retain(|named| is_needed(&named.attribute));
            passed.clear();
        }
        LogicalOp::Aggregate(aggregate) => {
            aggregate.results.retain(|named| is_needed(&named.attribute));
            let used: IdSet = aggregate.results.iter().flat_map(|named| named.expr.references()).collect();
            aggregate.calls.retain(|call| used.contains(&call.output.id));
            passed.clear();
        }
        LogicalOp::Window(window) => {
            window.calls.retain(|call| is_needed(&call.output));
            if window.calls.is_empty() {
                return prune(plan.into_child(), needed);
            }
        }
        LogicalOp::Expand(expand) => {
            let kept: Vec<_> = expand.output.iter().map(is_needed).collect();
            expand.projections.iter_mut().for_each(|projection: &mut Vec<Expr>| keep(projection, &kept));
            keep(&mut expand.output, &kept);
        }
        LogicalOp::Union(output) => {
            let kept: Vec<_> = output.iter().map(is_needed).collect();
            keep(output, &kept);
            return plan.map_children(|branch| {
                let mut columns = branch.output();
                keep(&mut columns, &kept);
                prune(branch, &crate::plan::ids_of(&columns)).project(pass_through(&columns))
            });
        }
        _ => {}
    }
    passed.extend(plan.op.references());
    let narrows_itself = matches!(plan.op, LogicalOp::Project(_) | LogicalOp::Filter(_));
    plan.map_children(|child| {
        let child = prune(child, &passed);
        let mut columns = child.output();
        let width = columns.len();
        columns.retain(|column| passed.contains(&column.id));
        if narrows_itself || columns.len() == width { child } else { child.project(pass_through(&columns)) }
    })
}
