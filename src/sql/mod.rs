//! Spark SQL text to a logical plan.

mod types;

pub use types::parse_type;
