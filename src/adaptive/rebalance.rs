//! Splits each partition of a REBALANCE that is over the advisory size.

use super::split::{largest, pieces};
use super::stage_rules::{RuleInput, with_reads};
use crate::decision::{Decision, Effect, Test};
use crate::plan::{Physical, Read, ShuffleOrigin};
use crate::scenario::settings::keys;
use crate::shuffle::ReadSpec;

pub fn apply(plan: Physical, input: &RuleInput, decisions: &mut Vec<Decision>) -> Physical {
    let settings = input.settings;
    with_reads(plan, &mut |stage, _| {
        let is_rebalance =
            matches!(stage.exchange()?.origin, ShuffleOrigin::RebalanceByColumn | ShuffleOrigin::RebalanceByNone);
        let statuses = stage.statuses().filter(|_| is_rebalance)?;
        let target = settings.advisory_size as f64;
        let tests_for = |bytes| {
            vec![
                Test::OverAdvisory { bytes, advisory: settings.advisory_size },
                Test::SettingOn { key: keys::REBALANCE_SKEW, on: settings.rebalance_skew },
            ]
        };
        let parts = |(&bytes, partition): (&f64, u32)| match tests_for(bytes).iter().all(Test::holds) {
            true => pieces(statuses, partition, target, settings.rebalance_small_factor),
            false => vec![ReadSpec::whole(partition)],
        };
        let parts: Vec<_> = statuses.sizes().iter().zip(0..).map(parts).collect();
        let split = parts.iter().filter(|pieces| pieces.len() > 1).count();
        let most_split = (0..parts.len() as u32).rev().max_by_key(|&partition| parts[partition as usize].len());
        let partition = most_split.filter(|_| split > 0).unwrap_or(largest(statuses).0);
        let (bytes, pieces) = (statuses.sizes()[partition as usize], parts[partition as usize].len());
        let mut tests = tests_for(bytes);
        tests.extend(tests.iter().all(Test::holds).then_some(Test::SeveralPieces { pieces, bytes, target }));
        let effect = Effect::Rebalance { partition, pieces, others: split.saturating_sub(1) };
        decisions.push(Decision { effect, subject: stage.plan.label(), inputs: vec![stage.id], tests });
        (split > 0).then(|| Read { specs: parts.concat().into(), coalesce_target: None, split_target: Some(target) })
    })
}
