use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use skewlab::data::csv::CsvTable;
use skewlab::data::text::format_value;
use skewlab::scenario::{Scenario, file};

/// Whether to write generated files and missing fixtures.
pub fn is_updating() -> bool {
    std::env::var_os("SKEWLAB_UPDATE").is_some()
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn map(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// Two tables that use every kind of column, and SQL with awkward characters.
pub fn shop() -> Scenario {
    file::from_text("shop.json", include_str!("shop.json")).unwrap()
}

pub fn rows(table: &CsvTable) -> Vec<Vec<Option<String>>> {
    assert!(table.columns.iter().all(|column| column.len() == table.row_offsets.len()));
    let row = |row| table.columns.iter().map(|column| format_value(&column.value(row), column.data_type())).collect();
    (0..table.row_offsets.len()).map(row).collect()
}

pub fn columns(table: &CsvTable) -> Vec<(String, String)> {
    table.names.iter().cloned().zip(table.columns.iter().map(|column| column.data_type().to_string())).collect()
}
