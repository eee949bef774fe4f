//! Plans as trees with Spark's names.

use serde_json::json;

use super::PlanNode;
use crate::engine::Executed;
use crate::plan::{Partitioning, Physical, PhysicalOp, StageId};
use crate::scenario::SparkVersion;
use crate::shuffle::ReadSpec;

struct Printer<'a> {
    executed: &'a Executed,
    detailed: bool,
}

fn wrapper(op: &str, detail: String, stage: Option<StageId>, child: PlanNode) -> PlanNode {
    PlanNode {
        op: op.to_owned(),
        detail,
        stage: stage.map(|stage| stage as u32),
        children: vec![child],
        ..PlanNode::default()
    }
}

fn adaptive(executed: &Executed, is_final: bool, plan: PlanNode) -> PlanNode {
    if executed.run.is_adaptive {
        wrapper("AdaptiveSparkPlan", format!("isFinalPlan={is_final}"), None, plan)
    } else {
        plan
    }
}

pub fn initial(executed: &Executed) -> PlanNode {
    // Without AQE there is only one plan, in which exchanges are already reused.
    if !executed.run.is_adaptive {
        return last(executed, false);
    }
    adaptive(executed, false, Printer { executed, detailed: false }.node(&executed.run.initial_plan, None))
}

pub fn last(executed: &Executed, detailed: bool) -> PlanNode {
    let stage = Some(executed.run.result_stage);
    let plan = Printer { executed, detailed }.node(&executed.result().plan, stage);
    let is_wrapped = executed.run.is_adaptive && executed.settings.spark == SparkVersion::V4_3;
    adaptive(
        executed,
        true,
        if is_wrapped {
            wrapper("ResultQueryStage", executed.run.result_number.to_string(), stage, plan)
        } else {
            plan
        },
    )
}

fn spec(spec: &ReadSpec) -> serde_json::Value {
    match *spec {
        ReadSpec::Coalesced { from, to } => json!(["coalesced", from, to]),
        ReadSpec::Skewed { partition, from_map, to_map } => json!(["skewed", partition, from_map, to_map]),
        ReadSpec::Local { map, from, to } => json!(["local", map, from, to]),
        ReadSpec::LocalMaps { from_map, to_map } => json!(["local_maps", from_map, to_map]),
    }
}

impl Printer<'_> {
    fn node(&self, plan: &Physical, stage: Option<StageId>) -> PlanNode {
        if let Some(input) = plan.as_stage() {
            let mut below = self.node(&input.plan, Some(input.id));
            if input.reused {
                let detail = format!("{} {}", below.op, below.detail);
                below = PlanNode { op: "ReusedExchange".to_owned(), detail, stage: below.stage, ..PlanNode::default() };
            }
            return if self.executed.run.is_adaptive {
                wrapper(plan.name(), plan.detail(), Some(input.id), below)
            } else {
                below
            };
        }
        let children = plan.children.iter().map(|child| self.node(child, stage)).collect();
        let mut node = PlanNode {
            op: plan.name().to_owned(),
            detail: plan.detail(),
            stage: stage.map(|stage| stage as u32),
            children,
            ..PlanNode::default()
        };
        match &plan.op {
            PhysicalOp::Join(join) => {
                node.join_type = Some(join.kind.name().to_owned());
                node.build = join.strategy.build_side().map(|side| side.name().to_owned());
                node.skew = join.strategy.is_shuffled().then_some(join.skew);
            }
            PhysicalOp::Exchange(exchange) => {
                let name = match exchange.partitioning {
                    Partitioning::Single => "single",
                    Partitioning::Hash(..) => "hash",
                    Partitioning::Range(..) => "range",
                    Partitioning::RoundRobin(_) => "roundrobin",
                };
                (node.partitioning, node.partitions) =
                    (Some(name.to_owned()), Some(exchange.partitioning.count() as u32));
                if let Some(result) = stage.map(|stage| &self.executed.job.stages[stage].result)
                    && let Some(shuffle) = &result.shuffle
                {
                    (node.maps, node.rows, node.data_size) =
                        (Some(shuffle.statuses.maps() as u32), Some(result.rows), Some(result.data_size));
                    node.partition_bytes = self.detailed.then(|| shuffle.statuses.sizes().to_vec());
                }
            }
            PhysicalOp::Read(read) => node.specs = self.detailed.then(|| read.specs.iter().map(spec).collect()),
            _ => {}
        }
        node
    }
}
