//! A shuffle whose partitioning nothing needs any more, after a switch to broadcast, is read where it was written.

use super::stage_rules::{RuleInput, as_shuffle, with_reads};
use crate::decision::{Decision, Effect, Test};
use crate::plan::{JoinStrategy, Partitioning, Physical, PhysicalOp, Read, ShuffleOrigin};
use crate::scenario::settings::keys;
use crate::shuffle::ReadSpec;

pub fn apply(plan: Physical, input: &RuleInput, decisions: &mut Vec<Decision>) -> Physical {
    let mut localise = |plan: Physical, is_reported: bool| {
        if as_shuffle(&plan).is_none() {
            return plan;
        }
        with_reads(plan, &mut |stage, read| {
            let exchange = stage.exchange().filter(|exchange| exchange.partitioning != Partitioning::Single)?;
            let is_free = exchange.origin == ShuffleOrigin::EnsureRequirements
                || exchange.origin == ShuffleOrigin::RebalanceByNone && read.is_none();
            let statuses = stage.statuses().filter(|statuses| is_free && statuses.maps() > 0)?;
            let partitions = statuses.sizes().len() as u32;
            let specs = local_specs(
                statuses.maps() as u32,
                partitions,
                read.map_or(partitions, |read| read.specs.len() as u32),
            );
            let tests =
                vec![Test::SettingOn { key: keys::LOCAL_SHUFFLE_READER, on: input.settings.local_shuffle_reader }];
            let decision = Decision {
                effect: Effect::LocalRead { tasks: specs.len() },
                subject: stage.plan.label(),
                inputs: vec![stage.id],
                tests,
            };
            let fired = decision.fired();
            decisions.extend(is_reported.then_some(decision));
            fired.then(|| Read { specs: specs.into(), ..read.cloned().unwrap_or_default() })
        })
    };
    localise(plan, false).transform_up(&mut |mut node| {
        if let PhysicalOp::Join(join) = &node.op
            && let JoinStrategy::BroadcastHash(build) = join.strategy
        {
            let streamed = node.children.remove(build.other().index());
            node.children.insert(build.other().index(), localise(streamed, true));
        }
        node
    })
}

/// `count` things in at most `parts` runs, the first ones longer by one.
fn divide(count: u32, parts: u32) -> impl Iterator<Item = (u32, u32)> {
    let start = move |part: u32| part * (count / parts) + part.min(count % parts);
    (0..parts).map(move |part| (start(part), start(part + 1)))
}

/// Keeps about the `tasks` that the shuffle would have had.
fn local_specs(maps: u32, partitions: u32, tasks: u32) -> Vec<ReadSpec> {
    if tasks < maps {
        return divide(maps, tasks).map(|(from_map, to_map)| ReadSpec::LocalMaps { from_map, to_map }).collect();
    }
    (0..maps)
        .flat_map(|map| divide(partitions, tasks / maps).map(move |(from, to)| ReadSpec::Local { map, from, to }))
        .collect()
}
