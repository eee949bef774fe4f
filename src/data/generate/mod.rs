//! Synthetic tables: every row if they are within the row budget, and else a weighted sample.
//!
//! Stored links must keep giving the same rows, so the order of draws here is part of the format.

mod distribution;
mod strata;
mod words;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use self::distribution::Distribution;
pub use self::strata::StrataPlan;
use self::strata::Stratum;
use super::text::write_value;
use super::{Column, Extent, RowIds, Table, Taker};
use crate::expr::murmur::hash_bytes;
use crate::report::units;
use crate::sample::{Sample, Variable};
use crate::scenario::{ColumnKind, ColumnSpec};
use crate::{Error, Result};

/// Row offsets are 32 bits wide.
const MAX_WHOLE_BYTES: f64 = 2e9;
const WHOLE_TEXT_BYTES: usize = 64 << 20;
const SAMPLE_TEXT_BYTES: usize = 2 << 20;
/// A whole table draws a stratum and then a value in it, from this many strata.
const WHOLE_STRATA: u32 = 100_000;

/// Everything that decides a synthetic table's rows.
#[derive(Debug)]
pub struct Recipe<'a> {
    pub name: &'a str,
    pub rows: u64,
    pub columns: &'a [ColumnSpec],
    pub seed: u32,
    /// Absent for a whole table.
    pub sample_rows: Option<u32>,
    /// For each column, the strata that it has in common with the columns that it is joined to, if any is sampled.
    pub shared: Vec<Option<StrataPlan>>,
}

fn unit(random: &mut Xoshiro256PlusPlus) -> f64 {
    (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
}

impl StrataPlan {
    /// Makes room for `column` of a table with `rows`.
    pub fn include(&mut self, column: &ColumnKind, rows: u64, is_whole: bool) {
        let range = column.range(rows);
        self.ranges.extend(column.hot_values().chain([range]));
        self.exact.extend(column.hot_values());
        self.has_head |= matches!(column, ColumnKind::Key { .. });
        if matches!(column, ColumnKind::Listed { .. }) || is_whole && matches!(column, ColumnKind::Sequence { .. }) {
            self.exact.push(range);
        }
    }

    /// Keeps the value that the query spells as `literal`, so that a filter on it finds its rows.
    pub fn keep(&mut self, column: &ColumnKind, literal: &str) {
        let value = literal.strip_prefix(column.prefix().unwrap_or("")).and_then(|number| number.parse().ok());
        self.exact.extend(value.map(|value| (value, value)));
    }
}

impl Recipe<'_> {
    pub fn generate(&self, fingerprint: u64) -> Result<Table> {
        let Some(sample_rows) = self.sample_rows else { return self.whole(fingerprint) };
        let (columns, sample) = self.sample(sample_rows);
        let measured: Vec<u32> = (0..sample.weights.len() as u32).step_by(sample.weights.len() / 2000 + 1).collect();
        let weights = measured.iter().map(|&row| sample.weights[row as usize]);
        let mut taker = Taker::new(RowIds::new(measured.clone()));
        let lines =
            line_lengths(&columns.iter().map(|column| column.take(&mut taker)).collect::<Vec<_>>(), measured.len());
        let line = weights.clone().zip(lines).map(|(weight, line)| weight * f64::from(line)).sum::<f64>()
            / weights.sum::<f64>();
        let file_bytes = (self.header_bytes() + line * self.rows as f64).round();
        Ok(Table {
            columns,
            rows: sample.weights.len(),
            file_bytes,
            splittable: true,
            layout: None,
            extent: Extent::Drawn(sample),
            fingerprint,
        })
    }

    fn header_bytes(&self) -> f64 {
        self.columns.iter().map(|column| column.name.len() + 1).sum::<usize>() as f64
    }

    /// Each column has a stream of its own, so that changing one leaves the others as they were.
    fn random(&self, column: &ColumnSpec) -> Xoshiro256PlusPlus {
        let name = hash_bytes(format!("{}.{}", self.name, column.name).as_bytes(), 0);
        Xoshiro256PlusPlus::seed_from_u64(u64::from(self.seed) << 32 | u64::from(name as u32))
    }

    fn strata(&self, index: usize) -> Vec<Stratum> {
        let own = || {
            let mut plan = StrataPlan { budget: WHOLE_STRATA, ..StrataPlan::default() };
            plan.include(&self.columns[index].kind, self.rows, false);
            plan.strata()
        };
        self.shared[index].as_ref().map_or_else(own, StrataPlan::strata)
    }

    fn whole(&self, fingerprint: u64) -> Result<Table> {
        let text_width =
            |column: &ColumnSpec| if let ColumnKind::Text { width } = column.kind { f64::from(width) } else { 8.0 };
        let too_large = |bytes: f64| {
            Error::limit(format!(
                "All its rows would take about {}. Lower the row budget so that it is sampled.",
                units::bytes(bytes)
            ))
        };
        let least_bytes = self.columns.iter().map(text_width).sum::<f64>() * self.rows as f64;
        if least_bytes > MAX_WHOLE_BYTES {
            return Err(too_large(least_bytes));
        }
        let columns: Vec<_> = (0..self.columns.len()).map(|index| self.whole_column(index)).collect();
        let mut file_bytes = self.header_bytes();
        let start = |length: u32| {
            file_bytes += f64::from(length);
            (file_bytes - f64::from(length)) as u32
        };
        let offsets = line_lengths(&columns, self.rows as usize).into_iter().map(start).collect();
        if file_bytes > f64::from(u32::MAX) {
            return Err(too_large(file_bytes));
        }
        Ok(Table {
            columns,
            rows: self.rows as usize,
            file_bytes,
            splittable: true,
            layout: None,
            extent: Extent::Whole(offsets),
            fingerprint,
        })
    }

    fn whole_column(&self, index: usize) -> Column {
        let (column, rows) = (&self.columns[index], self.rows as usize);
        let mut random = self.random(column);
        match column.kind {
            ColumnKind::Text { width } => {
                return words::column(width as usize, rows, column.null_share, WHOLE_TEXT_BYTES, &mut random);
            }
            ColumnKind::Sequence { start, .. } => {
                return column.kind.render((start..start + rows as i64).collect(), None).into();
            }
            _ => {}
        }
        let distribution = Distribution::new(column, self.rows, &self.strata(index));
        let ids: Vec<u32> = (0..rows).map(|_| distribution.pick(unit(&mut random))).collect();
        if self.shared[index].is_some() || distribution.strata.iter().all(|stratum| stratum.width <= 1) {
            return Column::encoded(distribution.dictionary(&column.kind), RowIds::new(ids));
        }
        let strata = || ids.iter().map(|&id| distribution.strata[id as usize]);
        let numbers =
            strata().map(|stratum| stratum.first + (unit(&mut random) * stratum.width as f64) as i64).collect();
        column.kind.render(numbers, Some(strata().map(|stratum| stratum.width == 0).collect())).into()
    }

    /// A sequence decides the rows, one to each of its strata. Of several, the one that a key refers to does.
    fn leading_sequence(&self) -> Option<(usize, Distribution)> {
        let sequences =
            (0..self.columns.len()).filter(|&index| matches!(self.columns[index].kind, ColumnKind::Sequence { .. }));
        let index =
            sequences.rev().max_by_key(|&index| self.shared[index].as_ref().map_or(0, |plan| plan.ranges.len()))?;
        Some((index, Distribution::new(&self.columns[index], self.rows, &self.strata(index))))
    }

    fn sample(&self, sample_rows: u32) -> (Vec<Column>, Sample) {
        let (leader, total) = (self.leading_sequence(), self.rows as f64);
        let weights: Vec<f64> = match &leader {
            Some((_, sequence)) => sequence.strata.iter().map(|stratum| stratum.width as f64).collect(),
            None => vec![total / f64::from(sample_rows); sample_rows as usize],
        };
        let every_row = RowIds::new((0..weights.len() as u32).collect());
        let unique = |index: usize| Variable {
            determines: (0..self.columns.len()).collect(),
            ..Variable::new(index, &every_row, weights.clone(), vec![1.0; weights.len()], true)
        };
        let mut steps = (2_u32..)
            .filter(|number| (2..=number.isqrt()).all(|divisor| number % divisor != 0))
            .map(|prime| f64::from(prime).sqrt());
        let column = |(index, column): (usize, &ColumnSpec)| {
            let (mut random, step) = (self.random(column), steps.next().unwrap_or_default());
            match (&column.kind, &leader) {
                (&ColumnKind::Text { width }, _) => (
                    words::column(width as usize, weights.len(), column.null_share, SAMPLE_TEXT_BYTES, &mut random),
                    unique(index),
                ),
                (ColumnKind::Sequence { start, .. }, Some((leading, sequence))) => {
                    let shift = start - self.columns[*leading].kind.range(self.rows).0;
                    let numbers = sequence.strata.iter().map(|stratum| stratum.value + shift).collect();
                    (column.kind.render(numbers, None).into(), Variable { sequential: true, ..unique(index) })
                }
                _ => {
                    // Multiples of a different square root for each column fill every combination of values evenly,
                    // which leaves far less error than independent draws.
                    let (distribution, offset) =
                        (Distribution::new(column, self.rows, &self.strata(index)), unit(&mut random));
                    let ids = RowIds::new(
                        (0..weights.len()).map(|row| distribution.pick((offset + row as f64 * step).fract())).collect(),
                    );
                    let spans: Vec<f64> =
                        distribution.strata.iter().map(|stratum| stratum.width.max(1) as f64).collect();
                    let crowds =
                        distribution.shares.iter().zip(&spans).map(|(share, span)| total * share / span).collect();
                    (
                        Column::encoded(distribution.dictionary(&column.kind), ids.clone()),
                        Variable::new(index, &ids, spans, crowds, false),
                    )
                }
            }
        };
        let (columns, variables) = self.columns.iter().enumerate().map(column).unzip();
        (columns, Sample::new(weights.clone(), variables))
    }
}

/// Each row's length as a line of CSV.
pub fn line_lengths(columns: &[Column], rows: usize) -> Vec<u32> {
    let (mut lengths, mut text) = (vec![columns.len() as u32; rows], String::new());
    for column in columns.iter().map(Column::trimmed) {
        let length = |entry: usize| {
            text.clear();
            if !column.dictionary.is_null(entry) {
                write_value(&mut text, &column.dictionary, entry);
            }
            text.len() as u32
        };
        let own = column.per_row((0..column.dictionary.len()).map(length).collect(), 0);
        lengths.iter_mut().zip(own).for_each(|(total, own)| *total += own);
    }
    lengths
}
