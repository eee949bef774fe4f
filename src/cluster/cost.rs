//! The time model: a task's time is a fixed start-up plus a price for each row and byte that it handles.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Work;
use crate::scenario::Cluster;

/// Stored in links, so that a page can say when a link's times were made with other prices.
pub const CLOCK_VERSION: u32 = 1;

const TASK_START_SECONDS: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    ScanRow,
    ScanByte,
    ParseField,
    Evaluate,
    SortRow,
    SortByte,
    Compare,
    MergeRow,
    BuildRow,
    ProbeRow,
    JoinOutput,
    FindGroup,
    CreateGroup,
    Accumulate,
    WindowRow,
    WriteRow,
    WriteByte,
    WriteBlock,
    ReadRow,
    ReadByte,
    DiskByte,
    FetchByte,
    FetchBlock,
    EmitRow,
    OpenFile,
    /// A byte of a Parquet or ORC column, read and decompressed.
    ColumnByte,
    DecodeValue,
    CreateFile,
    /// A byte of an output file.
    FileByte,
    FormatField,
    EncodeValue,
    /// A byte of rows that is written to disk, read back and merged because memory ran short.
    SpillByte,
}

impl Activity {
    /// On one core.
    fn nanoseconds(self, cluster: Cluster) -> f64 {
        let per_byte = |mb_per_second: u32| 1e9 * f64::from(cluster.cores) / f64::from(mb_per_second) / 1_048_576.0;
        match self {
            Self::SpillByte => 4.0 + per_byte(cluster.disk_mb_per_second),
            Self::OpenFile => 3_000_000.0,
            Self::ColumnByte => 4.0,
            Self::DecodeValue => 12.0,
            Self::CreateFile => 20_000_000.0,
            Self::FileByte => 4.0 + per_byte(cluster.disk_mb_per_second),
            Self::FormatField => 150.0,
            Self::EncodeValue => 100.0,
            Self::ScanRow => 250.0,
            Self::ScanByte => 6.0,
            Self::ParseField => 90.0,
            Self::Evaluate => 10.0,
            Self::SortRow => 150.0,
            Self::SortByte => 1.0,
            Self::Compare => 12.0,
            Self::MergeRow => 30.0,
            Self::BuildRow => 150.0,
            Self::ProbeRow => 50.0,
            Self::JoinOutput => 30.0,
            Self::FindGroup => 40.0,
            Self::CreateGroup => 200.0,
            Self::Accumulate => 15.0,
            Self::WindowRow => 200.0,
            Self::WriteRow => 150.0,
            Self::WriteByte => 3.0,
            Self::WriteBlock => 100_000.0,
            Self::ReadRow => 60.0,
            Self::ReadByte => 1.5,
            Self::DiskByte => per_byte(cluster.disk_mb_per_second),
            Self::FetchByte => per_byte(cluster.network_mb_per_second),
            Self::FetchBlock => 30_000.0,
            Self::EmitRow => 20.0,
        }
    }
}

/// The time of each of `tasks` tasks, not counting `work.earlier`.
pub fn task_seconds(work: &Work, tasks: usize, cluster: Cluster) -> Vec<f64> {
    let mut seconds = vec![TASK_START_SECONDS; tasks];
    for step in &work.steps {
        let price = step.activity.nanoseconds(cluster) * 1e-9 * step.factor;
        seconds
            .iter_mut()
            .skip(step.first_task)
            .zip(&*step.amounts)
            .for_each(|(seconds, amount)| *seconds += price * amount);
    }
    seconds
}

/// How much of each activity the given tasks do, by its name. Prices are fitted to these.
pub fn amounts<'a>(parts: impl Iterator<Item = (&'a Work, Range<usize>)>) -> BTreeMap<String, f64> {
    let mut totals = BTreeMap::new();
    for (work, tasks) in parts {
        *totals.entry("StartTask".to_owned()).or_default() += tasks.len() as f64;
        for step in &work.steps {
            let own = (step.first_task..).zip(&*step.amounts).filter(|(task, _)| tasks.contains(task));
            *totals.entry(format!("{:?}", step.activity)).or_default() +=
                step.factor * own.map(|(_, amount)| amount).sum::<f64>();
        }
    }
    totals
}

/// After its tasks, a broadcast passes through the driver, which builds the table on one core, and on to the executors.
pub fn broadcast_seconds(rows: f64, bytes: f64, cluster: Cluster) -> f64 {
    (rows * Activity::BuildRow.nanoseconds(cluster) + bytes * 2.0 * Activity::FetchByte.nanoseconds(cluster)) * 1e-9
}
