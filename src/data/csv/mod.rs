//! The CSV reader.

use super::Column;

/// A file read into columns.
#[derive(Clone, Debug)]
pub struct CsvTable {
    pub names: Vec<String>,
    pub columns: Vec<Column>,
    /// The offset of each row's first byte, which decides the file split that reads it.
    pub row_offsets: Vec<u32>,
    pub file_bytes: u64,
}
