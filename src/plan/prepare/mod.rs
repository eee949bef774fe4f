//! Completes a physical plan: adds the exchanges and sorts that operators need, and merges what they make needless.

mod ensure_requirements;
mod merge_aggregates;

pub use ensure_requirements::{Requirements, unmet_requirement};
pub use merge_aggregates::merge_aggregates;

use super::{Physical, PhysicalOp};
use crate::scenario::Settings;

/// The partition count of a new exchange.
pub fn new_partition_count(settings: &Settings) -> usize {
    settings
        .initial_partition_num
        .filter(|_| settings.adaptive && settings.coalesce)
        .unwrap_or(settings.shuffle_partitions) as usize
}

/// Drops sorts of sorted input, and a partial window limit that no shuffle follows.
pub fn remove_redundant(plan: Physical, settings: &Settings) -> Physical {
    plan.transform_up(&mut |node| match &node.op {
        PhysicalOp::Sort { order, .. }
            if node.child().is_sorted_by(order) && node.child().satisfies(&node.requirement(0).0, settings) =>
        {
            node.into_child()
        }
        PhysicalOp::WindowLimit { partial: false, .. }
            if matches!(node.child().op, PhysicalOp::WindowLimit { partial: true, .. }) =>
        {
            node.map_children(Physical::into_child)
        }
        _ => node,
    })
}
