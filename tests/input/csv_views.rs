use std::collections::BTreeMap;

use serde::Deserialize;
use skewlab::data::DataType;
use skewlab::data::csv::{SparkOptions, read_view};
use skewlab::sql::parse_type;

use crate::csv_uploads::gzip;
use crate::support::{columns, rows};

#[derive(Deserialize)]
struct Recording {
    text: String,
    has_schema: bool,
    options: BTreeMap<String, String>,
    columns: Vec<(String, String)>,
    /// Absent if Spark failed.
    rows: Option<Vec<Vec<Option<String>>>>,
}

#[test]
fn reads_what_real_spark_read() {
    let recordings: Vec<Recording> = serde_json::from_str(include_str!("../spark/csv.json")).unwrap();
    let mut differences = Vec::new();
    for (index, spark) in recordings.iter().enumerate() {
        let mut options = SparkOptions::default();
        spark.options.iter().for_each(|(key, value)| options.set(key, value).unwrap());
        let schema: Vec<_> =
            spark.columns.iter().map(|(name, text)| (name.clone(), parse_type(text).unwrap())).collect();
        let table = read_view("a.csv", spark.text.as_bytes(), spark.has_schema.then_some(&schema), &options);
        assert_eq!(table.is_ok(), spark.rows.is_some(), "case {index}");
        let (Ok(table), Some(spark_rows)) = (table, &spark.rows) else { continue };
        assert_eq!((table.columns.len(), table.row_offsets.len()), (schema.len(), spark_rows.len()), "case {index}");
        for (ours, theirs) in columns(&table).iter().zip(&spark.columns).filter(|(ours, theirs)| ours != theirs) {
            differences.push(format!("case {index}: {ours:?}, Spark has {theirs:?}"));
        }
        for (row, (ours, theirs)) in
            rows(&table).iter().zip(spark_rows).enumerate().filter(|(_, (ours, theirs))| ours != theirs)
        {
            differences.push(format!("case {index}, row {row}: {ours:?}, Spark has {theirs:?}"));
        }
    }
    assert!(recordings.len() > 20 && differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn says_what_spark_turns_into_null() {
    let schema = [("a".to_owned(), DataType::Int), ("b".to_owned(), DataType::String)];
    let text = b"1,x\r\n\r\n 5,y\r\nz,y\r\n4";
    let table = read_view("a.csv", text, Some(&schema), &SparkOptions::default()).unwrap();
    assert_eq!((table.row_offsets.as_slice(), table.file_bytes, table.splittable), (&[0, 7, 13, 18][..], 19, true));
    assert!(table.notes[0].starts_with("a.csv, line 3: ` 5` in column `a`") && table.notes[0].contains("2 values"));
    assert!(table.notes[1].starts_with("a.csv, line 5:"));

    let packed = read_view("a.csv.gz", &gzip(text), Some(&schema), &SparkOptions::default()).unwrap();
    assert_eq!((rows(&packed), packed.splittable), (rows(&table), false));
}
