//! Generate: `explode` and `posexplode`.

use super::{Batch, check_size};
use crate::Result;
use crate::cluster::Activity;
use crate::data::{Column, DataType, NO_ROW, RowIds, Vector};
use crate::expr::{Attribute, evaluate};
use crate::plan::Generate;

pub fn generate(batch: Batch, attributes: &[Attribute], generate: &Generate) -> Result<Batch> {
    let arrays = evaluate(&generate.array, &batch.input(attributes))?.trimmed();
    let lists = arrays.dictionary.lists();
    let bounds =
        (0..arrays.dictionary.len()).map(|entry| (lists.offsets[entry] as u32, lists.offsets[entry + 1] as u32));
    let ranges = arrays.per_row(bounds.collect(), (0, 0));
    let count: u64 = ranges.iter().map(|(start, end)| u64::from((end - start).max(generate.outer.into()))).sum();
    check_size(count, "Exploding the array")?;

    let (mut parents, mut items) = (Vec::with_capacity(count as usize), Vec::with_capacity(count as usize));
    for (row, &(start, end)) in ranges.iter().enumerate() {
        if start == end && generate.outer {
            items.push(NO_ROW)
        } else {
            items.extend(start..end)
        }
        parents.resize(items.len(), row as u32);
    }
    let items = RowIds::with_misses(items, generate.outer);
    let mut output = batch.keep(parents);
    let positions = (0..arrays.dictionary.len()).flat_map(|entry| 0..lists.range(entry).len() as i64);
    let mut added = vec![Column::encoded(Vector::clone(&lists.items), items.clone())];
    if generate.position.is_some() {
        added.insert(0, Column::encoded(Vector::of_ints(DataType::Int, positions.collect()), items.clone()));
    }
    if let (Some(sample), Some(before)) = (&mut output.sample, &batch.sample) {
        sample.multiply(sample.total() / before.total());
        for column in &added {
            let is_constant_array = arrays.dictionary.len() == 1 && !generate.outer;
            let lineage = if is_constant_array {
                sample.introduce_even(&items, lists.items.len())
            } else {
                sample.introduce(column)
            };
            sample.lineage.push(lineage);
        }
    }
    output.columns.append(&mut added);
    output.charge(Activity::Evaluate, 1.0);
    Ok(output)
}
