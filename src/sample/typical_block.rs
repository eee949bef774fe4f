//! Makes up a block as a map task would write it, so that its compression can be measured.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Sample, Spread};
use crate::data::{Column, DataType, RowIds, Taker, Value, Vector};
use crate::exec::Batch;

/// Rows are drawn from about this many, evenly spaced.
const POOL: usize = 20_000;

/// Rows to draw from in proportion to their weights.
#[derive(Default)]
struct Urn {
    rows: Vec<u32>,
    cumulative: Vec<f64>,
}

impl Urn {
    fn total(&self) -> f64 {
        self.cumulative.last().copied().unwrap_or(0.0)
    }

    fn add(&mut self, row: usize, weight: f64) {
        self.cumulative.push(self.total() + weight);
        self.rows.push(row as u32);
    }

    fn draw(&self, random: &mut Xoshiro256PlusPlus) -> Option<u32> {
        let point = random.random::<f64>() * self.total();
        self.rows.get(self.cumulative.partition_point(|&sum| sum < point)).copied()
    }
}

impl Sample {
    /// `length` rows of a block of `partition`. The sample has too few rows of any one partition, so only what follows
    /// from the key comes from there; the other columns come from any row.
    pub fn typical_block(
        &self,
        batch: &Batch,
        spread: &Spread,
        partition: usize,
        length: usize,
        repeat: usize,
        in_order: impl Fn(Vec<u32>) -> Vec<u32>,
    ) -> Vec<Column> {
        let (mut own, mut loose, mut any) = (Urn::default(), Urn::default(), Urn::default());
        let stride = (batch.rows / POOL) | 1;
        for row in (0..batch.rows).step_by(stride) {
            let weight = self.weights[row] * stride as f64;
            any.add(row, weight);
            if spread.pinned[row] < 1.0 {
                loose.add(row, weight);
            } else if spread.partition_of_row[row] as usize == partition {
                own.add(row, weight);
            }
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64((partition * 8 + repeat) as u64);
        // A task writes each key once after an aggregate, however many real rows share it.
        let own_share = if own.rows.len() < length && self.is_aggregated() && !loose.rows.is_empty() {
            0.0
        } else {
            own.total() / spread.rows[partition]
        };
        let mut draw_key = || {
            let urns = if random.random::<f64>() < own_share { [&own, &loose, &any] } else { [&loose, &own, &any] };
            urns.into_iter().find_map(|urn| urn.draw(&mut random)).unwrap_or(0)
        };
        let key_rows = match self.is_aggregated() && own.rows.len() >= length {
            true => own.rows[..length].to_vec(),
            false => in_order((0..length).map(|_| draw_key()).collect()),
        };
        let other_rows = in_order((0..length).map(|_| any.draw(&mut random).unwrap_or(0)).collect());
        let [mut by_key, mut by_chance] = [key_rows, other_rows].map(|rows| Taker::new(RowIds::new(rows)));
        let settled = self.closure(&spread.key);
        let column = |(column, lineage): (&Column, &super::Lineage)| {
            let taken = column.take(if lineage.variables.is_subset(&settled) { &mut by_key } else { &mut by_chance });
            let sequence = lineage
                .variables
                .first()
                .map(|&variable| &self.variables[variable])
                .filter(|variable| variable.sequential && !lineage.computed);
            let Some(sequence) = sequence.filter(|_| *column.data_type() == DataType::BigInt) else { return taken };
            // A map task reads neighbouring ids, which the sample's lie too far apart to show.
            let Value::Int(mut id) = taken.value(0) else { return taken };
            let gap = sequence.span.dictionary.doubles().iter().sum::<f64>() / spread.rows[partition];
            let next = |_| {
                id += 1 + (-libm::log(1.0 - random.random::<f64>()) * (gap - 1.0).max(0.0)).round() as i64;
                id
            };
            Vector::of_ints(DataType::BigInt, (0..length).map(next).collect()).into()
        };
        batch.columns.iter().zip(&self.lineage).map(column).collect()
    }
}
