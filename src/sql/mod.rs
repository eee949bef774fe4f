//! Spark SQL text to a logical plan.
