//! The simulated cluster: what tasks do, how long that takes, and when they run. All of it is modelled.

mod cost;
mod scheduler;
mod work;

pub use cost::{Activity, CLOCK_VERSION, broadcast_seconds, task_seconds};
pub use scheduler::{Scheduler, TaskRun};
pub use work::{Reading, Work};
