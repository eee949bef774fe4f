//! Filters that one side of a join makes for the other while the query runs: bloom filters and partition pruning.

use std::f64::consts::LN_2;

use super::{Join, JoinHint, JoinKeys, JoinKind, Logical, LogicalOp, Planner, Side, ids_of, inline};
use crate::Result;
use crate::data::Column;
use crate::expr::Expr;

/// Spark adds at most this many bloom filters to a query.
const MAX_BLOOM_FILTERS: usize = 10;
/// The false-positive rate that Spark sizes the largest filter for.
const DEFAULT_RATE: f64 = 0.03;

#[derive(Clone, Debug)]
pub struct RuntimeFilter {
    pub key: Expr,
    /// The other side's keys.
    pub values: Column,
    /// Absent for partition pruning, which is exact.
    pub false_positive_rate: Option<f64>,
    /// That of the stage which gave the values.
    pub fingerprint: u64,
    pub number: usize,
}

/// The keys that a filter lets through, as a query that has run.
pub struct Collected {
    pub values: Column,
    pub distinct: f64,
    pub fingerprint: u64,
}

/// Runs a plan of one column. It is a bloom filter's own job if the filter's bits are given.
pub type Collect<'a> = &'a mut dyn FnMut(Logical, Option<f64>) -> Result<Collected>;

impl PartialEq for RuntimeFilter {
    fn eq(&self, other: &Self) -> bool {
        (&self.key, self.fingerprint) == (&other.key, other.fingerprint)
    }
}

struct Injector<'a, 'b> {
    planner: &'a Planner<'a>,
    collect: Collect<'b>,
    bloom_filters: usize,
    added: usize,
}

pub fn inject(mut plan: Logical, planner: &Planner, collect: Collect) -> Result<Logical> {
    let mut injector = Injector { planner, collect, bloom_filters: 0, added: 0 };
    injector.visit(&mut plan)?;
    Ok(if injector.added > 0 { plan.numbered() } else { plan })
}

fn is_selective(condition: &Expr) -> bool {
    match condition {
        Expr::Not(input) => is_selective(input),
        Expr::And(left, right) => is_selective(left) || is_selective(right),
        Expr::Or(left, right) => is_selective(left) && is_selective(right),
        Expr::Compare(..) | Expr::In(..) => true,
        Expr::Call { function, .. } => {
            ["like", "ilike", "rlike", "regexp", "regexp_like", "startswith", "endswith", "contains"]
                .contains(&function.name())
        }
        _ => false,
    }
}

/// One step from `key` over `plan` towards the scan that it comes from: the child, and the key in its terms.
fn step_down(plan: &Logical, key: &Expr) -> Option<(usize, Expr)> {
    let key = match &plan.op {
        LogicalOp::Project(list) => inline(key, list),
        LogicalOp::Aggregate(aggregate) => inline(key, &aggregate.results),
        LogicalOp::Window(window) if !key.as_column().is_some_and(|_| window.partition.contains(key)) => return None,
        LogicalOp::Limit { .. } | LogicalOp::WindowLimit(_) | LogicalOp::Union(_) | LogicalOp::Expand(_) => {
            return None;
        }
        _ => key.clone(),
    };
    let read = key.references();
    let child = plan.children.iter().position(|child| !read.is_empty() && read.is_subset(&child.output_ids()))?;
    let is_padded = matches!(&plan.op, LogicalOp::Join(join) if join.kind.fills_with_nulls(Side::BOTH[child]));
    (key.is_deterministic() && !is_padded).then_some((child, key))
}

/// The scan that `key` comes from, and the key in its terms.
fn source<'a>(plan: &'a Logical, key: &Expr) -> Option<(&'a Logical, Expr)> {
    if let LogicalOp::Scan { .. } = plan.op {
        return Some((plan, key.clone()));
    }
    let (child, key) = step_down(plan, key)?;
    source(&plan.children[child], &key)
}

/// Puts `filter` above its key's scan and the Filter on that.
fn place(plan: &mut Logical, filter: RuntimeFilter) {
    let is_lowest = matches!(plan.op, LogicalOp::Filter(_)) && plan.child().children.is_empty();
    match step_down(plan, &filter.key).filter(|_| !is_lowest) {
        Some((child, key)) => place(&mut plan.children[child], RuntimeFilter { key, ..filter }),
        None => *plan = plan.clone().then(LogicalOp::RuntimeFilter(filter)),
    }
}

/// The part of `plan` that gives `key` from one scan through a selective filter, with the key in its terms.
fn filtered_scan<'a>(plan: &'a Logical, key: &Expr) -> Option<(&'a Logical, Expr)> {
    let (mut top, mut node, mut inner, mut is_filtered) = ((plan, key.clone()), plan, key.clone(), false);
    while !matches!(node.op, LogicalOp::Scan { .. }) {
        let (child, below) = step_down(node, &inner)?;
        match &node.op {
            LogicalOp::Project(_) | LogicalOp::RuntimeFilter(_) => {}
            LogicalOp::Filter(condition) if condition.is_deterministic() => is_filtered |= is_selective(condition),
            LogicalOp::Join(_) => (top, is_filtered) = ((&node.children[child], below.clone()), false),
            _ => return None,
        }
        (node, inner) = (&node.children[child], below);
    }
    is_filtered.then_some(top)
}

impl Injector<'_, '_> {
    fn visit(&mut self, plan: &mut Logical) -> Result<()> {
        plan.children.iter_mut().try_for_each(|child| self.visit(child))?;
        let LogicalOp::Join(join) = plan.op.clone() else { return Ok(()) };
        let keys =
            JoinKeys::extract(join.condition.as_ref(), &[0, 1].map(|side| plan.children[side].output_ids())).keys;
        let may_filter = |side: &Side| {
            !join.kind.preserves(*side) && !matches!(join.kind, JoinKind::LeftAnti | JoinKind::Existence(_))
        };
        for pair in keys[0].iter().zip(&keys[1]).map(|(left, right)| [left, right]) {
            for side in Side::BOTH.into_iter().filter(may_filter) {
                if self.prune_partitions(plan, &join, side, pair)? || self.add_bloom_filter(plan, side, pair)? {
                    break;
                }
            }
        }
        Ok(())
    }

    fn is_broadcast(&self, plan: &Logical, join: &Join, side: Side) -> bool {
        let fits = || {
            self.planner.estimate(&plan.children[side.index()]).bytes
                <= self.planner.settings.broadcast_threshold as f64
        };
        join.hints[side.index()] == Some(JoinHint::Broadcast) || fits()
    }

    fn shuffles(&self, plan: &Logical) -> bool {
        match &plan.op {
            LogicalOp::Join(join) => !Side::BOTH.iter().any(|&side| self.is_broadcast(plan, join, side)),
            op => matches!(op, LogicalOp::Aggregate(_) | LogicalOp::Window(_)),
        }
    }

    fn keys_of(&mut self, plan: &Logical, key: Expr, bits: Option<f64>) -> Result<Collected> {
        let keys = plan.clone().project(vec![self.planner.ids.name(key, "key")]);
        self.added += 1;
        (self.collect)(keys, bits)
    }

    /// Whether Spark plans to prune. It then does so only if it can take the keys from the join's broadcast.
    fn prune_partitions(&mut self, plan: &mut Logical, join: &Join, side: Side, keys: [&Expr; 2]) -> Result<bool> {
        let (own, other) = (side.index(), side.other().index());
        let is_partition_key = |(scan, key): (&Logical, Expr)| {
            key.references().is_subset(&ids_of(&self.planner.file_scan(scan).partition_columns))
        };
        let is_filter = |node: &&Logical| matches!(&node.op, LogicalOp::Filter(condition) if is_selective(condition));
        let nodes = plan.children[other].nodes();
        if !(self.planner.settings.dynamic_partition_pruning
            && source(&plan.children[own], keys[own]).is_some_and(is_partition_key)
            && nodes.iter().any(is_filter)
            && nodes.iter().all(|node| node.op.is_deterministic()))
        {
            return Ok(false);
        }
        if self.planner.broadcast_side(plan, join) == Some(side.other()) {
            let Collected { values, fingerprint, .. } =
                self.keys_of(&plan.children[other], keys[other].clone(), None)?;
            let filter = RuntimeFilter {
                key: keys[own].clone(),
                values,
                false_positive_rate: None,
                fingerprint,
                number: self.added,
            };
            place(&mut plan.children[own], filter);
        }
        Ok(true)
    }

    fn add_bloom_filter(&mut self, plan: &mut Logical, side: Side, keys: [&Expr; 2]) -> Result<bool> {
        let (own, other, settings) = (side.index(), side.other().index(), &self.planner.settings.bloom_filter);
        if !settings.enabled || self.bloom_filters == MAX_BLOOM_FILTERS {
            return Ok(false);
        }
        let Some((creation, key)) = filtered_scan(&plan.children[other], keys[other]) else { return Ok(false) };
        let (nodes, size) = (plan.children[own].nodes(), self.planner.estimate(creation));
        if !(size.bytes <= settings.most_creation_bytes as f64
            && source(&plan.children[own], keys[own]).is_some()
            && self.planner.largest_scan(&plan.children[own]) >= settings.least_scan_bytes as f64
            && (self.shuffles(plan) || nodes.iter().any(|node| self.shuffles(node))))
        {
            return Ok(false);
        }
        let (most_items, most_bits) = (f64::from(settings.most_items), f64::from(settings.most_bits));
        let (items, bits) = match self.planner.estimated_rows(creation).filter(|&rows| rows > 0.0) {
            Some(rows) => (rows, -rows * libm::log((rows / most_items).min(1.0) * DEFAULT_RATE) / (LN_2 * LN_2)),
            None => (settings.expected_items.into(), settings.bits.into()),
        };
        let (items, bits) = (items.min(most_items), bits.min(most_bits).trunc().max(1.0));
        let hashes = (bits / items * LN_2).round().max(1.0);
        let Collected { values, distinct, fingerprint } = self.keys_of(creation, key, Some(bits))?;
        let false_positive_rate = Some(libm::pow(-libm::expm1(-hashes * distinct / bits), hashes));
        self.bloom_filters += 1;
        let filter =
            RuntimeFilter { key: keys[own].clone(), values, false_positive_rate, fingerprint, number: self.added };
        place(&mut plan.children[own], filter);
        Ok(true)
    }
}
