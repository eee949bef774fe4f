//! What a run hands to the page and the command line, and its wording.

mod model;
pub mod units;

pub use model::*;
