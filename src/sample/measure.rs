//! Variables that were not drawn by the generator, and so are measured from the values at hand.

use super::{ENOUGH_ROWS, Lineage, Sample, Variable};
use crate::data::codes::Groups;
use crate::data::{Column, DataType, RowIds};

impl Variable {
    /// `weights` are the rows' and `index` is the variable's own.
    ///
    /// Values seen often keep their share. The rest also stand for the values that the sample missed, whose number
    /// follows from how many were seen once and twice (Chao's estimator, capped by what the weights allow).
    pub(super) fn measured(index: usize, column: &Column, weights: &[f64]) -> Self {
        let groups = Groups::by(std::slice::from_ref(column), weights.len());
        let (sightings, totals) = (groups.sizes(), groups.sum(weights.iter().copied()));
        let seen = |times: f64| sightings.iter().filter(|&&count| count == times).count() as f64;
        let is_unique = groups.count() == weights.len();
        let spans: Vec<f64> = if is_unique {
            totals.iter().map(|total| total.max(1.0)).collect()
        } else {
            let singles_weight: f64 =
                totals.iter().zip(&sightings).filter(|(_, count)| **count == 1.0).map(|(total, _)| total).sum();
            let unseen = (singles_weight - seen(1.0)).min(seen(1.0) * seen(1.0) / (2.0 * seen(2.0) + 1.0)).max(0.0);
            let is_rare = |count: &&f64| **count < ENOUGH_ROWS as f64;
            let rare_span = 1.0 + unseen / sightings.iter().filter(is_rare).count().max(1) as f64;
            sightings.iter().map(|count| if is_rare(&count) { rare_span } else { 1.0 }).collect()
        };
        let crowds = totals.iter().zip(&spans).map(|(total, span)| total / span).collect();
        Self::new(index, &RowIds::new(groups.of_row), spans, crowds, true)
    }

    fn is_unique(&self) -> bool {
        self.span.dictionary.len() == self.span.len()
    }
}

impl Sample {
    /// Rows that each stand for `weight` real ones: an uploaded file scaled up or, at 1, counted rows that meet a sample.
    pub fn of_rows(columns: &[Column], rows: usize, weight: f64) -> Self {
        let weights = vec![weight; rows];
        let mut variables: Vec<_> =
            columns.iter().enumerate().map(|(index, column)| Variable::measured(index, column, &weights)).collect();
        for (variable, column) in variables.iter_mut().zip(columns).filter(|(variable, _)| variable.is_unique()) {
            variable.determines = (0..columns.len()).collect();
            variable.sequential =
                weight > 1.0 && *column.data_type() == DataType::BigInt && column.flat().ints().is_sorted();
        }
        Self::new(weights, variables)
    }

    /// Adds a variable for a column of new values, such as a salt.
    pub fn introduce(&mut self, column: &Column) -> Lineage {
        self.variables.push(Variable::measured(self.variables.len(), column, &self.weights));
        Lineage::of(self.variables.len() - 1)
    }

    /// Adds a variable whose `count` values are equally common, such as the position in an exploded constant array.
    pub fn introduce_even(&mut self, ids: &std::rc::Rc<RowIds>, count: usize) -> Lineage {
        let crowds = vec![self.total() / count as f64; count];
        self.variables.push(Variable::new(self.variables.len(), ids, vec![1.0; count], crowds, true));
        Lineage::of(self.variables.len() - 1)
    }
}
