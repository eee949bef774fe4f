//! Spark SQL text to a logical plan.

mod dialect;
mod literal;
mod parse;
mod position;
mod scalar;
mod scalar_call;
mod types;

pub use parse::{parse_query, place_of};
pub use position::position;
pub use scalar::{Scope, bind_scalar};
pub use types::parse_type;
