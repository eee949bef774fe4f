//! Scalar expressions: the typed tree, Spark's coercions, the functions, evaluation and printing.

mod tree;

pub use tree::{Attribute, AttributeId, CastMode, Comparison, Expr, Function};
