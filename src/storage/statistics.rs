//! What `ANALYZE TABLE` leaves in the catalog.

use super::Profile;

#[derive(Clone, Debug, Default)]
pub struct TableStatistics {
    pub bytes: f64,
    /// Absent after NOSCAN.
    pub rows: Option<f64>,
    /// Each analysed column, with its position in the table.
    pub columns: Vec<(usize, ColumnStatistics)>,
}

#[derive(Clone, Copy, Debug)]
pub struct ColumnStatistics {
    /// Absent after a union.
    pub distinct: Option<f64>,
    pub nulls: f64,
    /// Absent for strings.
    pub range: Option<(f64, f64)>,
    /// A string's mean length, rounded up.
    pub length: Option<f64>,
}

impl ColumnStatistics {
    /// For the time when the table had `rows`.
    pub fn of(profile: &Profile, rows: f64) -> Self {
        Self {
            distinct: Some(profile.distinct_among(rows).round()),
            nulls: (profile.nulls * rows / profile.rows.max(1.0)).round(),
            range: profile.range,
            length: Some(profile.length.ceil()),
        }
    }
}
