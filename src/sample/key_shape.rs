//! How a key repeats in the real rows, row by row.

use super::{ENOUGH_ROWS, Sample, Variable, VariableSet, per_row};
use crate::data::Column;
use crate::data::codes::Groups;
use crate::exec::Keys;

pub struct KeyShape {
    /// The fewest variables that settle the key.
    pub variables: VariableSet,
    /// The variable with the most values, if it is one of the sample's own.
    pub rarest: Option<usize>,
    /// How many real keys each row's key stands for.
    pub spans: Vec<f64>,
    /// How many real rows have one such key.
    pub crowds: Vec<f64>,
    pub even: bool,
}

/// Of rows that come `crowd` to a key and fall into `tasks` tasks, the share that is first of its key in its task.
pub fn distinct_rate(crowd: f64, tasks: f64, even: bool) -> f64 {
    let per_task = crowd / tasks;
    match even {
        true if crowd <= 1.0 => 1.0,
        true if tasks <= 1.0 => 1.0 / crowd,
        true => -libm::expm1(crowd * libm::log1p(-1.0 / tasks)) / per_task,
        false if per_task < 1e-6 => 1.0,
        false if per_task > 30.0 => 1.0 / per_task,
        false => -libm::expm1(-per_task) / per_task,
    }
}

/// For each group, whether its rows differ in `variable`.
fn mixes(groups: &Groups, variable: &Variable) -> Vec<bool> {
    let mut mixed = vec![false; groups.count()];
    let values = variable.span.ids.as_ref().map_or(&[][..], |ids| ids.as_slice());
    for (&group, &value) in groups.of_row.iter().zip(values) {
        mixed[group as usize] |= value != values[groups.first_rows[group as usize] as usize];
    }
    mixed
}

impl KeyShape {
    pub fn is_unique(&self) -> bool {
        self.even && self.crowds.iter().all(|&crowd| crowd < 1.01)
    }

    /// [`distinct_rate`] for each row, with `tasks(row)` tasks.
    pub fn distinct_rates(&self, tasks: impl Fn(usize) -> f64) -> Vec<f64> {
        // Neighbours often repeat their arguments, and the exponential is the costly part.
        let mut last = (f64::NAN, f64::NAN, 0.0);
        let rate = |(row, &crowd): (usize, &f64)| {
            if (crowd, tasks(row)) != (last.0, last.1) {
                last = (crowd, tasks(row), distinct_rate(crowd, tasks(row), self.even));
            }
            last.2
        };
        self.crowds.iter().enumerate().map(rate).collect()
    }
}

impl Sample {
    /// The variables that tell a key's values apart. A computed column that has none of those gets a measured one.
    fn variables_of(&self, keys: &Keys) -> (VariableSet, Vec<Variable>) {
        let (mut known, mut measured) = (VariableSet::new(), Vec::new());
        for (column, lineage) in keys.columns.iter().zip(&keys.lineage) {
            if !lineage.computed {
                known.extend(&lineage.variables);
                continue;
            }
            let groups = Groups::by(std::slice::from_ref(column), self.weights.len());
            let is_kept = |&variable: &usize| {
                10 * mixes(&groups, &self.variables[variable]).iter().filter(|&&mixed| mixed).count() <= groups.count()
            };
            let kept: Vec<_> = lineage.variables.iter().copied().filter(is_kept).collect();
            if kept.is_empty() && groups.count() > 1 {
                measured.push(Variable::measured(usize::MAX, column, &self.weights));
            }
            known.extend(kept);
        }
        for variable in known.clone().into_iter().rev() {
            if known.iter().any(|&other| other != variable && self.variables[other].determines.contains(&variable)) {
                known.remove(&variable);
            }
        }
        (known, measured)
    }

    /// Takes the variables to be independent.
    pub(super) fn inferred_shape(&self, keys: &Keys) -> KeyShape {
        let (known, measured) = self.variables_of(keys);
        let variables: Vec<_> = known
            .iter()
            .map(|&index| (Some(index), &self.variables[index]))
            .chain(measured.iter().map(|own| (None, own)))
            .collect();
        let (rows, total) = (self.weights.len(), self.total());
        let mut branch_rows = self.branch_share.as_ref().map_or_else(|| vec![1.0; rows], |share| per_row(share, 1.0));
        branch_rows.iter_mut().for_each(|share| *share *= total);
        let (mut spans, mut crowds) = (vec![1.0; rows], branch_rows.clone());
        for (_, variable) in &variables {
            spans.iter_mut().zip(per_row(&variable.span, 1.0)).for_each(|(span, factor)| *span *= factor);
            crowds
                .iter_mut()
                .zip(variable.crowds())
                .zip(&branch_rows)
                .for_each(|((crowd, own), all)| *crowd *= (own / all).min(1.0));
        }
        let rarest = variables.iter().max_by_key(|(_, variable)| variable.span.dictionary.len());
        let even = rarest.is_none_or(|(_, variable)| variable.even);
        if even {
            crowds.iter_mut().for_each(|crowd| *crowd = crowd.max(1.0));
        }
        KeyShape { rarest: rarest.and_then(|(index, _)| *index), variables: known, spans, crowds, even }
    }

    /// Replaces the inferred crowd of each of `groups` that has rows enough to be measured.
    pub(super) fn measure_crowds(&self, shape: &mut KeyShape, groups: &Groups) {
        let (sightings, totals) = (groups.sizes(), groups.sum(self.weights.iter().copied()));
        let merged = shape.rarest.map(|variable| mixes(groups, &self.variables[variable]));
        for (row, group) in groups.of_row.iter().map(|&group| group as usize).enumerate() {
            if sightings[group] >= ENOUGH_ROWS as f64 {
                if merged.as_ref().is_some_and(|merged| merged[group]) {
                    shape.spans[row] = 1.0;
                }
                shape.crowds[row] = totals[group] / shape.spans[row];
            }
        }
    }

    pub(super) fn shape(&self, keys: &Keys) -> KeyShape {
        let mut shape = self.inferred_shape(keys);
        if let Some(crowds) = &self.partial_crowd {
            (shape.crowds, shape.even) = (crowds.to_vec(), true);
        } else if !shape.is_unique()
            || keys.columns.iter().any(Column::may_be_null)
            || keys.lineage.iter().any(|key| key.computed)
        {
            self.measure_crowds(&mut shape, &Groups::by(&keys.columns, self.weights.len()));
        }
        shape
    }
}
