//! The tasks of a few of the cluster's cores, on the clock.

use super::charts::task_kinds;
use super::{Span, TaskKind, Timeline};
use crate::adaptive::{StageRun, skew_line};
use crate::cluster::Work;
use crate::engine::Executed;
use crate::scenario::Settings;

const CORES_SHOWN: u32 = 12;
/// Tasks in a row merge into one span until it is this share of the job.
const SHORTEST_SPAN: f64 = 1.0 / 300.0;

/// Where a task reads two shuffles, the later kind here describes it.
const KINDS: [TaskKind; 6] =
    [TaskKind::Scan, TaskKind::Whole, TaskKind::Coalesced, TaskKind::Local, TaskKind::Skewed, TaskKind::Split];

fn kinds(stage: &StageRun, settings: &Settings) -> Vec<TaskKind> {
    let rank = |kind: TaskKind| KINDS.iter().position(|&other| other == kind);
    let of_work = |(work, tasks): (&Work, usize)| {
        let mut kinds = vec![if work.earlier.is_empty() { TaskKind::Scan } else { TaskKind::Whole }; tasks];
        for reading in &work.readings {
            let read = task_kinds(&reading.statuses, &reading.specs, skew_line(&reading.statuses, settings));
            kinds
                .iter_mut()
                .skip(reading.first_task)
                .zip(read)
                .filter(|(kind, read)| rank(*read) > rank(**kind))
                .for_each(|(kind, read)| *kind = read);
        }
        kinds
    };
    stage.result.batch.waves().flat_map(of_work).collect()
}

pub fn of(executed: &Executed) -> Timeline {
    let (stages, seconds, total_cores) = (&executed.job.stages, executed.job.seconds(), executed.cluster.slots());
    let longest =
        stages.iter().flat_map(|stage| &stage.tasks).max_by(|a, b| (a.end - a.start).total_cmp(&(b.end - b.start)));
    // Each row stands for an equal share of the cluster, so that idle cores show as idle.
    let rows = CORES_SHOWN.min(total_cores);
    let row_of = |core: u32| (u64::from(core) * u64::from(rows) / u64::from(total_cores)) as usize;
    let mut shown: Vec<u32> =
        (0..rows).map(|row| (u64::from(row) * u64::from(total_cores)).div_ceil(rows.into()) as u32).collect();
    longest.into_iter().for_each(|task| shown[row_of(task.core)] = task.core);

    let mut cores: Vec<Vec<Span>> = vec![Vec::new(); shown.len()];
    for (stage, id) in stages.iter().zip(0..) {
        let tasks = stage.tasks.iter().zip(kinds(stage, &executed.settings)).zip(0..);
        for ((run, kind), task) in
            tasks.filter(|((run, _), _)| shown[row_of(run.core)] == run.core && run.start < seconds)
        {
            let (spans, end) = (&mut cores[row_of(run.core)], run.end.min(seconds));
            match spans
                .last_mut()
                .filter(|last| last.stage == id && last.kind == kind && end - last.start < seconds * SHORTEST_SPAN)
            {
                Some(last) => (last.end, last.tasks) = (end, last.tasks + 1),
                None => spans.push(Span { stage: id, task, tasks: 1, start: run.start, end, kind }),
            }
        }
    }
    cores.iter_mut().for_each(|spans| spans.sort_by(|a, b| a.start.total_cmp(&b.start)));
    Timeline { total_cores, cores }
}
