//! Makes a scenario smaller or larger as a whole, so that keys still find their rows.

use super::settings::{self, keys};
use super::{ColumnKind, Scenario, Script, Source};
use crate::Result;

/// A count up to this is taken for a fixed list, such as countries, and a larger one never shrinks below it.
const SMALL: u64 = 1000;
/// The sizes that Spark compares with a table's or a partition's. File splits keep theirs, so that blocks stay realistic.
const SIZES: [&str; 6] = [
    keys::ADVISORY_SIZE,
    keys::SKEW_THRESHOLD,
    keys::MIN_PARTITION_SIZE,
    keys::BROADCAST_THRESHOLD,
    keys::ADAPTIVE_BROADCAST_THRESHOLD,
    keys::LOCAL_MAP_THRESHOLD,
];

impl Scenario {
    /// Multiplies each synthetic table's rows, and each key's distinct values, by `factor`.
    pub fn resize_tables(&mut self, factor: f64) {
        let resize = |count: &mut u64| {
            if *count > SMALL {
                *count = ((*count as f64 * factor).round() as u64).max(SMALL);
            }
        };
        for table in &mut self.tables {
            let Source::Synthetic { rows, columns } = &mut table.source else { continue };
            resize(rows);
            for column in columns {
                if let ColumnKind::Key { distinct, .. } = &mut column.kind {
                    resize(distinct);
                }
            }
        }
    }

    /// Multiplies the size thresholds by `factor`, so that resized tables lead to much the same decisions.
    pub fn resize_settings(&mut self, factor: f64) -> Result<()> {
        let mut given = self.settings.clone();
        given.extend(Script::parse(&self.sql)?.settings.into_iter().map(|set| (set.key, set.value)));
        for setting in SIZES.into_iter().filter_map(settings::find) {
            if let Some(bytes) = setting.resolve(self.spark, &given)?.map(|value| value.as_f64()) {
                // Zero and -1 turn a feature off.
                let resized = if bytes > 0.0 { (bytes * factor).ceil() } else { bytes };
                self.settings.insert(setting.key.to_owned(), (resized as i64).to_string());
            }
        }
        self.sql = Script::without_settings(&self.sql, &SIZES)?;
        Ok(())
    }
}
