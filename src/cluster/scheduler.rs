//! First in, first out: tasks start in order as cores come free, and an earlier stage's tasks go first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Debug)]
pub struct TaskRun {
    pub core: u32,
    pub start: f64,
    pub end: f64,
}

pub struct Scheduler {
    /// When each core is next free. Times are never negative, so their bits order as they do.
    free_at: BinaryHeap<Reverse<(u64, u32)>>,
    /// Cores that have not run a task yet are not in the heap, so a huge cluster costs nothing.
    unused: std::ops::Range<u32>,
}

impl Scheduler {
    pub fn new(cores: u32) -> Self {
        Self { free_at: BinaryHeap::new(), unused: 0..cores }
    }

    /// Nothing submitted later can overtake these tasks, so their times are final.
    pub fn submit(&mut self, now: f64, seconds: &[f64]) -> Vec<TaskRun> {
        let run = |seconds: &f64| {
            let is_one_free = self.free_at.peek().is_some_and(|Reverse((free_at, _))| f64::from_bits(*free_at) <= now);
            if let Some(core) = (!is_one_free).then(|| self.unused.next()).flatten() {
                self.free_at.push(Reverse((0, core)));
            }
            let mut soonest = self.free_at.peek_mut().expect("a cluster has a core");
            let Reverse((free_at, core)) = *soonest;
            let start = f64::from_bits(free_at).max(now);
            *soonest = Reverse(((start + seconds).to_bits(), core));
            TaskRun { core, start, end: start + seconds }
        };
        seconds.iter().map(run).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_task_holds_one_core_while_later_stages_use_the_other() {
        let mut scheduler = Scheduler::new(2);
        let times = |runs: Vec<TaskRun>| runs.iter().map(|run| (run.core, run.start, run.end)).collect::<Vec<_>>();
        assert_eq!(times(scheduler.submit(0.0, &[10.0, 1.0, 1.0])), [(0, 0.0, 10.0), (1, 0.0, 1.0), (1, 1.0, 2.0)]);
        assert_eq!(times(scheduler.submit(3.0, &[8.0, 1.0])), [(1, 3.0, 11.0), (0, 10.0, 11.0)]);
    }
}
