//! The engine through its public entry points.

mod decisions;
mod errors;
mod memory;
mod properties;
mod remedies;
mod support;
