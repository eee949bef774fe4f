//! The files that a write leaves.

use serde::{Deserialize, Serialize};

use super::Quantiles;
use crate::engine::Executed;
use crate::plan::{PhysicalOp, Sink};
use crate::scenario::Format;

/// A file under this size costs a reader more to open than to read, by Spark's default `openCostInBytes`.
pub const SMALL_FILE_BYTES: f64 = 4.0 * 1024.0 * 1024.0;

/// Sizes are modelled, except those of counted CSV.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub table: String,
    pub format: Format,
    pub files: f64,
    pub bytes: f64,
    pub sizes: Quantiles,
    /// Those under [`SMALL_FILE_BYTES`].
    pub small_files: f64,
}

pub(super) fn of(executed: &Executed) -> Option<Written> {
    let PhysicalOp::Sink(Sink::Files(write)) = &executed.result().plan.op else { return None };
    let mut files = executed.result().result.files.clone();
    files.sort_by(|a, b| a.bytes.total_cmp(&b.bytes));
    let count_under =
        |bytes| files.iter().filter(|files| files.bytes < bytes).fold(0.0, |sum, files| sum + files.count);
    let count = count_under(f64::INFINITY);
    let at = |quantile: f64| {
        let mut seen = 0.0;
        let reached = files.iter().find(|files| {
            seen += files.count;
            seen > count * quantile
        });
        reached.or(files.last()).map_or(0.0, |files| files.bytes.round())
    };
    Some(Written {
        table: write.table.to_string(),
        format: write.format,
        files: count.round(),
        bytes: files.iter().fold(0.0, |sum, files| sum + files.count * files.bytes).round(),
        sizes: Quantiles { min: at(0.0), p25: at(0.25), median: at(0.5), p75: at(0.75), max: at(1.0) },
        small_files: count_under(SMALL_FILE_BYTES).round(),
    })
}
