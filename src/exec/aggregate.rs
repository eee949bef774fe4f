//! One phase of an aggregate: groups the rows, and updates or merges each call's buffers.

use super::accumulators::{self, Members};
use super::{Batch, Context, Keys, Tasks, project::project};
use crate::Result;
use crate::cluster::{Activity, COLLECTED_COPIES, HASH_ENTRY_BYTES, Hold, Holder};
use crate::data::codes::{Codes, Groups};
use crate::data::{Column, DataType, RowIds, Taker};
use crate::expr::{Attribute, Expr, select};
use crate::plan::{AggregateExec, AggregateFunction, AggregateStrategy, PhasedCall, SortOrder, attributes_of};
use crate::sample::Sample;
use crate::shuffle::unsafe_row::variable_sizes;

pub fn aggregate(mut batch: Batch, attributes: &[Attribute], exec: &AggregateExec, context: &Context) -> Result<Batch> {
    batch.charge(Activity::Accumulate, exec.calls.len() as f64);
    let wide = exec.calls.iter().flat_map(|call| &call.buffers).filter(|buffer| buffer.data_type.is_wide_decimal());
    batch.charge(Activity::AccumulateDecimal, wide.count() as f64);
    if exec.strategy != AggregateStrategy::Sort && !exec.keys.is_empty() {
        batch.charge(Activity::FindGroup, 1.0);
    }
    let keys = batch.keys(exec.keys.iter().map(|key| &key.expr), attributes)?;
    let (group_of_row, mut output) =
        if exec.keys.is_empty() { without_keys(&batch) } else { by_keys(&batch, &keys, exec.gathers) };
    // A group's counts and sums are those of one of the real groups that it stands for.
    let scale: Option<Vec<f64>> = output.sample.as_ref().map(|groups| {
        group_of_row
            .iter()
            .enumerate()
            .map(|(row, &group)| batch.weight(row) / groups.weights[group as usize])
            .collect()
    });
    let members = Members {
        group_of_row: &group_of_row,
        groups: output.rows,
        scale: scale.as_deref(),
        ansi: context.settings.ansi,
    };
    let mut names = attributes_of(&exec.keys);
    for phased in &exec.calls {
        let mut values = buffers(&batch, attributes, phased, &members)?;
        if exec.results.is_some() {
            values =
                vec![accumulators::finish(phased.call.function, &phased.call.output.data_type, values, members.ansi)?];
        }
        if let Some(sample) = &mut output.sample {
            let lineage = Sample::group_value(&keys, stretch(&batch, attributes, phased, &members));
            sample.lineage.extend(std::iter::repeat_n(lineage, values.len()));
        }
        output.columns.append(&mut values);
        names.push(phased.call.output.clone());
    }
    if exec.strategy == AggregateStrategy::Sort {
        let key = |(column, named): (&Column, &crate::plan::Named)| {
            SortOrder::ascending(named.expr.clone()).key(column.clone())
        };
        output.deferred_sort = output.columns.iter().zip(&exec.keys).map(key).collect();
    } else {
        output.charge(Activity::CreateGroup, 1.0);
        output.hold(Holder::Spilling, HASH_ENTRY_BYTES);
    }
    if exec.strategy == AggregateStrategy::ObjectHash {
        hold_largest_array(&mut output);
    }
    match &exec.results {
        Some(results) => project(output, &names, &results.iter().map(|named| &named.expr).collect::<Vec<_>>()),
        None => Ok(output),
    }
}

/// Groups can be sorted to disk one by one, but each must fit in memory by itself.
fn hold_largest_array(groups: &mut Batch) {
    let mut bytes = vec![0.0; groups.rows];
    for (index, column) in
        groups.columns.iter().enumerate().filter(|(_, column)| matches!(column.data_type(), DataType::Array(_)))
    {
        let stretch = groups
            .sample
            .as_ref()
            .and_then(|sample| sample.stretch_of(index))
            .unwrap_or_else(|| vec![1.0; groups.rows]);
        bytes
            .iter_mut()
            .zip(variable_sizes(column))
            .zip(stretch)
            .for_each(|((bytes, size), stretch)| *bytes += f64::from(size) * stretch);
    }
    if let Some(row) = (0..bytes.len()).max_by(|&a, &b| bytes[a].total_cmp(&bytes[b])) {
        let (first_task, row_bytes) = (groups.task_of_large(row), bytes[row] * COLLECTED_COPIES);
        groups.work.holds.push(Hold {
            holder: Holder::Collection,
            first_task,
            rows: vec![1.0].into(),
            row_bytes,
            overhead: 0.0,
        });
    }
}

/// Every task emits one row, even if it has no input.
fn without_keys(batch: &Batch) -> (Vec<u32>, Batch) {
    let count = batch.tasks.count;
    if batch.sample.is_none() {
        let tasks = Tasks::new(count, RowIds::new((0..count as u32).collect()));
        return (batch.tasks.of_row.as_slice().to_vec(), Batch::new(Vec::new(), tasks, None, batch.work.clone()));
    }
    (
        vec![0; batch.rows],
        Batch::new(
            Vec::new(),
            Tasks::new(count, RowIds::zeros(1)),
            Some(Sample::one_row_per_task(count)),
            batch.work.clone(),
        ),
    )
}

fn by_keys(batch: &Batch, keys: &Keys, gathers: bool) -> (Vec<u32>, Batch) {
    let slots = batch.sample.as_ref().map_or(batch.tasks.count, |sample| sample.places.len());
    let tasks = (!gathers).then(|| batch.tasks.of_row.as_slice());
    let outer = tasks.filter(|_| slots > 1).map(|tasks| Codes::one(tasks.to_vec(), slots));
    let groups = Groups::within(outer, &keys.columns, batch.rows);
    let sample = batch.sample.as_ref().map(|sample| sample.grouped(keys, &groups, tasks));
    let mut taker = Taker::new(RowIds::new(groups.first_rows));
    let mut tasks = Tasks::new(batch.tasks.count, taker.after(Some(&batch.tasks.of_row)));
    tasks.in_order = batch.tasks.in_order;
    (
        groups.of_row,
        Batch::new(keys.columns.iter().map(|key| key.take(&mut taker)).collect(), tasks, sample, batch.work.clone()),
    )
}

fn buffers(batch: &Batch, attributes: &[Attribute], phased: &PhasedCall, members: &Members) -> Result<Vec<Column>> {
    let call = &phased.call;
    if phased.merges {
        let buffers: Vec<Expr> = phased.buffers.iter().map(Expr::from).collect();
        return accumulators::merge(call.function, &batch.keys(&buffers, attributes)?.columns, members);
    }
    let Some(rows) = call.filter.as_ref().map(|filter| select(filter, &batch.input(attributes))).transpose()?.flatten()
    else {
        return accumulators::update(call.function, &batch.keys(&call.args, attributes)?.columns, members);
    };
    let rows = RowIds::new(rows);
    let (group_of_row, scale) =
        (rows.look_up(members.group_of_row, 0), members.scale.map(|scale| rows.look_up(scale, 0.0)));
    let members = Members { group_of_row: &group_of_row, scale: scale.as_deref(), ..*members };
    accumulators::update(call.function, &batch.take(rows).keys(&call.args, attributes)?.columns, &members)
}

/// A sampled `collect_list` holds only the sample's items, so its size has to be scaled.
fn stretch(batch: &Batch, attributes: &[Attribute], phased: &PhasedCall, members: &Members) -> Option<Vec<f64>> {
    let scale = members.scale.filter(|_| phased.call.function == AggregateFunction::Collect { unique: false })?;
    let earlier = attributes.iter().position(|column| phased.merges && *column == phased.buffers[0]);
    let earlier = earlier.and_then(|index| batch.sample.as_ref()?.stretch_of(index));
    let (mut real, mut sampled) = (vec![0.0; members.groups], vec![0.0; members.groups]);
    for (row, &group) in members.group_of_row.iter().enumerate() {
        real[group as usize] += scale[row] * earlier.as_ref().map_or(1.0, |stretch| stretch[row]);
        sampled[group as usize] += 1.0;
    }
    Some(real.iter().zip(sampled).map(|(real, sampled)| real / f64::max(sampled, 1.0)).collect())
}
