//! A table that a scan can read: its rows, or a weighted sample of them, and the size of its files.

use std::rc::Rc;

use super::Column;
use crate::sample::Sample;
use crate::storage::Layout;

#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: usize,
    pub file_bytes: f64,
    pub extent: Extent,
    /// A compressed file is read by one task.
    pub splittable: bool,
    /// Absent for one CSV file.
    pub layout: Option<Rc<Layout>>,
    /// Equal for tables with the same rows.
    pub fingerprint: u64,
}

#[derive(Clone, Debug)]
pub enum Extent {
    /// All the rows, each with the offset of its line in the file.
    Whole(Rc<[u32]>),
    /// A generated sample, which knows how it was drawn.
    Drawn(Sample),
    /// A file that stands for one this many times its size.
    Scaled(f64),
}

impl Table {
    pub fn real_rows(&self) -> f64 {
        match &self.extent {
            Extent::Whole(_) => self.rows as f64,
            Extent::Drawn(sample) => sample.total().round(),
            Extent::Scaled(scale) => (self.rows as f64 * scale).round(),
        }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.extent, Extent::Whole(_))
    }

    /// The same rows as a table of their own, each standing only for itself.
    pub fn unweighted(&self, fingerprint: u64) -> Self {
        const LINE_BYTES: u32 = 64;
        let offsets: Rc<[u32]> = (0..self.rows as u32).map(|row| row * LINE_BYTES).collect();
        Self {
            file_bytes: self.rows as f64 * f64::from(LINE_BYTES),
            extent: Extent::Whole(offsets),
            layout: None,
            fingerprint,
            ..self.clone()
        }
    }
}
