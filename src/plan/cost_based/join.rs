//! A join's rows, if every key of the side with fewer keys is on the other side too, and all keys are equally common.

use super::{Columns, Statistics, ceil, thinned};
use crate::plan::{Join, JoinKeys, Logical, Side};
use crate::storage::ColumnStatistics;

pub fn estimate(plan: &Logical, join: &Join, rows: [f64; 2], inputs: &[Statistics]) -> Option<(f64, Columns)> {
    if join.kind.only_tests_right() {
        return None;
    }
    let keys = JoinKeys::extract(join.condition.as_ref(), &[0, 1].map(|side| plan.children[side].output_ids()));
    let (mut matched, mut joined) = (rows[0] * rows[1], Columns::new());
    for (left, right) in keys.keys[0].iter().zip(&keys.keys[1]) {
        let Some((left, right)) = left.as_column().zip(right.as_column()) else { continue };
        let Some((a, b)) = inputs[0].columns.get(&left.id).zip(inputs[1].columns.get(&right.id)) else { continue };
        let Some((own, other)) = a.distinct.zip(b.distinct) else { continue };
        let range = a.range.zip(b.range).map(|(a, b)| (a.0.max(b.0), a.1.min(b.1)));
        let overlaps = range.is_none_or(|(min, max)| min <= max);
        matched = matched.min(if overlaps { ceil(rows[0] * rows[1] / own.max(other).max(1.0)) } else { 0.0 });
        let length = a.length.zip(b.length).map(|(a, b)| ((a + b) / 2.0).floor());
        let both = ColumnStatistics { distinct: Some(own.min(other)), nulls: 0.0, range, length };
        joined.extend([(left.id, both), (right.id, both)]);
    }
    let unmatched = |side: &Side| {
        if keys.is_equi() && join.kind.preserves(*side) { (rows[side.index()] - matched).max(0.0) } else { 0.0 }
    };
    let total = matched + Side::BOTH.iter().map(unmatched).sum::<f64>();
    let mut columns = Columns::new();
    for side in Side::BOTH {
        let share = if join.kind.preserves(side) { 1.0 } else { total / rows[side.index()] };
        let after = |id, before| {
            joined
                .get(id)
                .filter(|_| !join.kind.preserves(side))
                .copied()
                .unwrap_or_else(|| thinned(before, before, share))
        };
        columns.extend(inputs[side.index()].columns.iter().map(|(id, before)| (*id, after(id, before))));
    }
    Some((total.min(f64::MAX), columns))
}
