//! What the pointer is on, in terms that every panel can match.

use std::ops::Range;

use skewlab::report::{Decision, Run, TaskBar};

/// Part of the selected lane.
#[derive(Clone, PartialEq)]
pub struct Highlight {
    pub stage: u32,
    /// Some of the stage's tasks, or all if absent.
    pub tasks: Option<Range<u32>>,
    /// The shuffle partitions that those tasks read.
    pub partitions: Option<Range<u32>>,
    pub decision: Option<usize>,
}

impl Highlight {
    pub fn stage(stage: u32) -> Self {
        Self { stage, tasks: None, partitions: None, decision: None }
    }

    pub fn tasks(run: &Run, stage: u32, tasks: Range<u32>) -> Self {
        let partitions = cover(task_bars(run, stage).filter(|bar| overlap(&(bar.from..bar.to), &tasks)).map(read_by));
        Self { stage, tasks: Some(tasks), partitions, decision: None }
    }

    /// Partitions that `stage` reads.
    pub fn partitions(run: &Run, stage: u32, partitions: Range<u32>) -> Self {
        let readers = task_bars(run, stage).filter(|bar| overlap(&read_by(bar), &partitions));
        let tasks = cover(readers.map(|bar| bar.from..bar.to)).unwrap_or_default();
        Self { stage, tasks: Some(tasks), partitions: Some(partitions), decision: None }
    }

    pub fn decision(run: &Run, index: usize) -> Self {
        let Decision { stage, partition, .. } = run.decisions[index];
        let subject =
            partition.map_or(Self::stage(stage), |partition| Self::partitions(run, stage, partition..partition + 1));
        Self { decision: Some(index), ..subject }
    }

    pub fn has_tasks(&self, stage: u32, tasks: Range<u32>) -> bool {
        self.stage == stage && self.tasks.as_ref().is_none_or(|lit| overlap(lit, &tasks))
    }

    pub fn has_decision(&self, index: usize, decision: &Decision) -> bool {
        match (self.decision, &self.partitions, decision.partition) {
            (Some(lit), ..) => lit == index,
            (None, Some(lit), Some(partition)) => self.stage == decision.stage && lit.contains(&partition),
            _ => self.stage == decision.stage,
        }
    }
}

fn task_bars(run: &Run, stage: u32) -> impl Iterator<Item = &TaskBar> {
    let inputs = run.stages.get(stage as usize).into_iter().flat_map(|stage| &stage.inputs);
    inputs.filter_map(|input| input.read.as_ref()).take(1).flat_map(|read| &read.bars)
}

fn read_by(bar: &TaskBar) -> Range<u32> {
    bar.partitions.0..bar.partitions.1
}

fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

fn cover(ranges: impl Iterator<Item = Range<u32>>) -> Option<Range<u32>> {
    ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}
