//! Spark 4.3 runs aggregates without keys that read the same input once, as a subquery, ahead of the query.

use super::job::{Environment, Job};
use super::replan::Plans;
use crate::Result;
use crate::expr::Expr;
use crate::plan::{LocalRows, Logical, LogicalOp, Named, NodeId};

fn is_candidate(node: &Logical) -> bool {
    matches!(&node.op, LogicalOp::Aggregate(aggregate) if aggregate.keys.is_empty())
        && node.nodes().iter().all(|below| below.op.is_deterministic())
}

/// Replaces each such aggregate with its one row.
pub fn apply(plan: Logical, job: &mut Job, environment: &Environment) -> Result<Logical> {
    let candidates: Vec<_> = plan.nodes().into_iter().filter(|node| is_candidate(node)).collect();
    if candidates.len() < 2 {
        return Ok(plan);
    }
    let inputs: Vec<_> =
        candidates.iter().map(|node| Plans::new(node.child().clone(), environment).physical.identity()).collect();
    let is_shared = |input: &String| inputs.iter().filter(|other| *other == input).count() > 1;
    let shared: Vec<_> =
        candidates.iter().zip(&inputs).filter(|(_, input)| is_shared(input)).map(|(node, _)| node.id).collect();
    replace(plan, &shared, job, environment)
}

fn replace(mut plan: Logical, shared: &[NodeId], job: &mut Job, environment: &Environment) -> Result<Logical> {
    if !shared.contains(&plan.id) {
        let children =
            std::mem::take(&mut plan.children).into_iter().map(|child| replace(child, shared, job, environment));
        plan.children = children.collect::<Result<_>>()?;
        return Ok(plan);
    }
    let stage = job.run_as_it_is(plan.clone(), environment)?.result_stage;
    let values = job.stages[stage]
        .result
        .batch
        .columns
        .iter()
        .map(|column| Expr::Literal(column.value(0), column.data_type().clone()));
    let list = values.zip(plan.output()).map(|(expr, attribute)| Named { expr, attribute }).collect();
    let one_row = Logical {
        id: plan.child().id,
        op: LogicalOp::Local(LocalRows { output: Vec::new(), rows: vec![Vec::new()] }),
        children: Vec::new(),
    };
    Ok(Logical { id: plan.id, ..one_row.project(list) })
}
