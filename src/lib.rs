//! Apache Spark's Adaptive Query Execution, run on rows and explained.

pub mod data;
pub mod error;
mod excerpt;
pub mod expr;
pub mod report;
pub mod scenario;
pub mod sql;

pub use error::{Error, Place, Result};
