use skewlab::Place;
use skewlab::data::DataType;
use skewlab::data::csv::SparkOptions;
use skewlab::scenario::Script;

pub const SCRIPT: &str = "\u{feff}-- it's; a comment\r
SET spark.a = 64m; set `spark.b`=`x;y`; /* one /* two; */ ; */ SET spark.c=1 -- why\r
;;RESET spark.a; SET mapred.reduce.tasks=7; SET TIME ZONE 'UTC';\r
CREATE OR REPLACE TEMP VIEW `my ``v``` (id BIGINT NOT NULL, `é` DECIMAL(10, 2) COMMENT 'a, b')\r
USING CSV OPTIONS (path r'c:\\a;b.csv', 'HEADER' = true, sep '\\u0001', escape \"\\\"\");\r
create temporary view v as select 'é;' x; SELECT /*+ MERGE(v) */ 'it\\'s;'\r
FROM v; -- done";

#[test]
fn reads_every_kind_of_statement() {
    let script = Script::parse(SCRIPT).unwrap();
    let settings: Vec<_> = script.settings.iter().map(|set| format!("{}={}", set.key, set.value)).collect();
    assert_eq!(
        settings,
        ["spark.b=x;y", "spark.c=1", "spark.sql.shuffle.partitions=7", "spark.sql.session.timeZone=UTC"]
    );
    assert_eq!(script.settings[0].place, Place::Sql { line: 2, column: 20 });

    let mut options = SparkOptions::default();
    for (key, value) in [("header", "true"), ("sep", "\u{1}"), ("escape", "\"")] {
        options.set(key, value).unwrap();
    }
    let view = &script.csv_views[0];
    assert_eq!((view.name.as_str(), view.path.as_str(), &view.options), ("my `v`", "c:\\a;b.csv", &options));
    assert_eq!(
        view.schema,
        Some(vec![("id".to_owned(), DataType::BigInt), ("é".to_owned(), DataType::Decimal(10, 2))])
    );
    assert_eq!(script.query_views[0].query.trim(), "select 'é;' x");
    assert_eq!(script.query.trim(), "SELECT /*+ MERGE(v) */ 'it\\'s;'\r\nFROM v");
}

#[test]
fn a_query_keeps_its_lines_and_columns() {
    let script = Script::parse(SCRIPT).unwrap();
    for query in [&script.query, &script.query_views[0].query] {
        assert_eq!(query.chars().count(), SCRIPT.chars().count());
        assert!(
            query.chars().zip(SCRIPT.chars()).all(|(kept, written)| kept == written || kept == ' ' && written != '\n')
        );
    }
}

#[test]
fn a_later_statement_replaces_an_earlier_one() {
    let text = "SET a=1; RESET; SET b=1; SET b=2; CREATE TEMP VIEW v USING csv OPTIONS (path 'a');
        CREATE OR REPLACE TEMP VIEW V AS SELECT 2; TABLE v";
    let script = Script::parse(text).unwrap();
    assert_eq!((script.settings.len(), script.settings[0].value.as_str()), (1, "2"));
    assert_eq!((script.csv_views.len(), script.query_views.len()), (0, 1));
}

#[test]
fn parts_can_be_taken_out_without_moving_the_rest() {
    let text = "SET a=1; SET b=2;\nset a = 3; SELECT 'SET a=4;' -- end";
    assert_eq!(
        Script::without_settings(text, &["a"]).unwrap(),
        "         SET b=2;\n           SELECT 'SET a=4;' -- end"
    );
    assert_eq!(Script::without_query(text).unwrap(), "SET a=1; SET b=2;\nset a = 3;\n");
    assert_eq!(Script::without_query("-- a query\nSELECT 1;").unwrap(), "");
}

#[test]
fn an_error_names_its_place_and_cause() {
    for (text, column, cause) in [
        ("-- nothing", 1, "no query"),
        ("SELECT 1; SELECT 2", 11, "second query"),
        ("SELECT 1; SET a=1", 11, "after the query"),
        ("SET a=1\nSELECT 1", 1, "End it with `;`"),
        ("SET a 1; SELECT 1", 1, "SET key=value"),
        ("SELEC 1", 1, "found `SELEC`"),
        ("delete from t", 1, "`DELETE`"),
        ("CREATE GLOBAL TEMP VIEW v AS SELECT 1", 1, "`CREATE GLOBAL TEMP VIEW`"),
        ("SELECT 'a", 8, "never closed"),
        ("SELECT /* a", 8, "`*/`"),
        ("CREATE TEMP VIEW v USING parquet", 26, "`USING parquet`"),
        ("CREATE TEMP VIEW v (a INTT) USING csv", 23, "not a data type"),
        ("CREATE TEMP VIEW v (a INT, A INT) USING csv", 28, "listed twice"),
        ("CREATE TEMP VIEW v USING csv OPTIONS (header true)", 1, "needs a path"),
        ("CREATE TEMP VIEW v USING csv OPTIONS (heder 'true')", 39, "`heder`. It reads header"),
        ("CREATE TEMP VIEW v USING csv OPTIONS (header 'yes')", 39, "true or false"),
        ("CREATE TEMP VIEW v USING csv OPTIONS (path 'a') SELECT 1", 49, "Expected `;`"),
        ("CREATE TEMP VIEW v AS TABLE t; CREATE TEMP VIEW V AS TABLE t", 32, "exists already"),
    ] {
        let error = Script::parse(text).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(error.place, Some(Place::Sql { line: 1, column }), "{text}");
    }
}
