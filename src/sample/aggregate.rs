//! How many real groups a sample's groups stand for.

use std::rc::Rc;

use super::key_shape::KeyShape;
use super::{Lineage, Sample, numbers};
use crate::data::codes::Groups;
use crate::data::{RowIds, Taker};
use crate::exec::Keys;

impl Sample {
    /// For each row, the share of its weight that is the first of its key in a task.
    fn rates_per_task(&self, keys: &Keys, whole: &KeyShape, groups: &Groups, place_of_row: &[u32]) -> Vec<f64> {
        let is_confined = self.confined_by.as_ref().is_some_and(|key| key.is_subset(&self.closure(&whole.variables)));
        let mut tasks: Vec<f64> = self
            .places
            .iter()
            .map(|shares| shares.iter().filter(|&&share| share > 0.0).count().max(1) as f64)
            .collect();
        if is_confined {
            tasks[0] = 1.0;
        }
        let tasks_of_row = |row: usize| tasks[place_of_row[row] as usize];
        if self.places.len() == 1 {
            return whole.distinct_rates(tasks_of_row);
        }
        let mut in_place = self.inferred_shape(keys);
        if !is_confined {
            let (weights, total) = (self.place_weights(place_of_row), self.total());
            in_place
                .crowds
                .iter_mut()
                .zip(place_of_row)
                .for_each(|(crowd, &place)| *crowd *= weights[place as usize] / total);
        }
        self.measure_crowds(&mut in_place, groups);
        in_place.distinct_rates(tasks_of_row)
    }

    /// The weight of each of `groups`, and the real keys behind it. They differ if each task groups its own rows,
    /// which `place_of_row` then says.
    fn group_weights(
        &self,
        keys: &Keys,
        shape: &KeyShape,
        groups: &Groups,
        place_of_row: Option<&[u32]>,
    ) -> (Vec<f64>, Vec<f64>) {
        let weigh = |rates: Vec<f64>| groups.sum(rates.iter().zip(&*self.weights).map(|(rate, weight)| rate * weight));
        let mut real_keys = weigh(shape.distinct_rates(|_| 1.0));
        if self.branch_share.is_some() {
            // Each branch of a union has counted the key for itself.
            real_keys
                .iter_mut()
                .zip(&groups.first_rows)
                .for_each(|(count, &row)| *count = count.min(shape.spans[row as usize]));
        }
        let weights = place_of_row
            .map_or_else(|| real_keys.clone(), |places| weigh(self.rates_per_task(keys, shape, groups, places)));
        (weights, real_keys)
    }

    /// One row for each of `groups`, with the keys as its columns.
    pub fn grouped(&self, keys: &Keys, groups: &Groups, place_of_row: Option<&[u32]>) -> Self {
        let shape = self.shape(keys);
        let (weights, real_keys) = self.group_weights(keys, &shape, groups, place_of_row);
        let rows_before = groups.sum(self.weights.iter().copied());
        let mut grouped = self.take(&mut Taker::new(RowIds::new(groups.first_rows.clone())));
        let rarest_crowds = shape.rarest.map(|rarest| grouped.variables[rarest].crowds());
        grouped.multiply(weights.iter().sum::<f64>() / self.total());
        if let Some((rarest, crowds)) = shape.rarest.zip(rarest_crowds) {
            let variable = &mut grouped.variables[rarest];
            let shrunk = crowds.iter().zip(&weights).zip(&rows_before).map(|((&crowd, after), before)| {
                let occurring = if variable.even { 1.0 } else { -libm::expm1(-crowd) };
                if shape.variables.len() == 1 && place_of_row.is_none() {
                    1.0
                } else {
                    crowd / occurring * after / before
                }
            });
            variable.set_crowds(shrunk.collect());
            variable.even = true;
        }
        grouped.variables.iter_mut().for_each(|variable| variable.sequential &= place_of_row.is_some());
        grouped.partial_crowd =
            place_of_row.map(|_| Rc::new(weights.iter().zip(&real_keys).map(|(rows, keys)| rows / keys).collect()));
        grouped.branch_share = None;
        grouped.lineage = keys.lineage.clone();
        grouped.weights = Rc::new(weights);
        grouped
    }

    /// The output of an aggregate without keys: one row that stands for one in each task.
    pub fn one_row_per_task(tasks: usize) -> Self {
        let mut sample = Self::new(vec![tasks as f64], Vec::new());
        sample.scatter(vec![1.0; tasks]);
        sample.partial_crowd = Some(sample.weights.clone());
        sample
    }

    /// The lineage of a value computed for each group. An array's `stretch` is its real items per sampled item.
    pub fn group_value(keys: &Keys, stretch: Option<Vec<f64>>) -> Lineage {
        Lineage { stretch: stretch.map(numbers), ..Lineage::computed_from(&keys.lineage) }
    }

    /// How many real items each sampled item of the column at `index` stands for.
    pub fn stretch_of(&self, index: usize) -> Option<Vec<f64>> {
        self.lineage[index].stretch.as_ref().map(|stretch| super::per_row(stretch, 1.0))
    }

    /// The weight that each of `groups` has left when only `limit` rows of each real key remain.
    pub fn limited_weights(&self, keys: &Keys, groups: &Groups, place_of_row: Option<&[u32]>, limit: f64) -> Vec<f64> {
        let (weights, _) = self.group_weights(keys, &self.shape(keys), groups, place_of_row);
        groups.sum(self.weights.iter().copied()).iter().zip(weights).map(|(all, keys)| all.min(keys * limit)).collect()
    }
}
