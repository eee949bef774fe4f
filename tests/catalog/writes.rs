use serde_json::json;
use skewlab::{Engine, Options};

use crate::support::{assert_near, details, large, plain, run, small, stored};

#[test]
fn counts_files_and_csv_bytes_as_spark_does() {
    for (sql, files, bytes) in [
        ("CREATE TABLE w USING csv PARTITIONED BY (g) AS SELECT * FROM o", 50.0, 568_940.0),
        ("CREATE TABLE w USING csv AS SELECT * FROM o WHERE id < 0", 1.0, 0.0),
        ("CREATE TABLE w USING csv AS SELECT * FROM o WHERE id > 19000", 2.0, 30_966.0),
        ("CREATE TABLE w USING csv PARTITIONED BY (s) AS SELECT * FROM o WHERE id < 0", 0.0, 0.0),
        ("CREATE TABLE w USING csv AS SELECT * FROM o LIMIT 10", 1.0, 255.0),
        ("CREATE TABLE w USING csv AS SELECT /*+ REPARTITION(40) */ * FROM o", 40.0, 608_940.0),
        ("CREATE TABLE w USING csv CLUSTERED BY (k) INTO 4 BUCKETS AS SELECT * FROM o", 20.0, 608_940.0),
        ("CREATE TABLE w USING csv PARTITIONED BY (g) AS SELECT /*+ REPARTITION(g) */ * FROM o", 10.0, 568_940.0),
        (
            "SET spark.sql.files.maxRecordsPerFile=300; CREATE TABLE w USING csv PARTITIONED BY (g) AS SELECT * FROM o",
            90.0,
            568_940.0,
        ),
    ] {
        let written = plain(sql).written.unwrap();
        assert_eq!((written.files, written.bytes, written.small_files), (files, bytes, files), "{sql}");
    }
}

#[test]
fn a_partitioned_write_sorts_unless_its_partition_is_fixed() {
    let storage = json!({"partitioned_by": ["g"]});
    let dynamic = stored("INSERT INTO o SELECT id, k, s, d, g FROM o ORDER BY id", &storage);
    let sorts = details(&dynamic.final_plan, "Sort");
    assert!(sorts.len() == 1 && sorts[0].starts_with("[g#"), "{sorts:?}");
    assert!(details(&dynamic.final_plan, "Exchange")[0].ends_with("REPARTITION_BY_COL"));
    let fixed = stored("INSERT OVERWRITE o PARTITION (g = 1) SELECT k, k, name, NULL FROM u", &storage);
    assert!(details(&fixed.final_plan, "Sort").is_empty());
    assert_eq!(fixed.rows[0][4].as_deref(), Some("1"));
}

#[test]
fn refuses_what_spark_refuses_and_what_is_not_modelled() {
    for (sql, class) in [
        ("INSERT INTO o SELECT id FROM o", "INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS"),
        ("INSERT INTO o SELECT s, k, g, s, d FROM o", "INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST"),
        ("INSERT OVERWRITE o SELECT * FROM o", "UNSUPPORTED_OVERWRITE.TABLE"),
        ("INSERT INTO nowhere SELECT 1", "TABLE_OR_VIEW_NOT_FOUND"),
        ("CREATE TABLE o AS SELECT 1 a", "TABLE_OR_VIEW_ALREADY_EXISTS"),
        ("CREATE TABLE y AS SELECT id, id FROM o", "COLUMN_ALREADY_EXISTS"),
        ("CREATE TABLE y PARTITIONED BY (id) AS SELECT id FROM o", "ALL_PARTITION_COLUMNS_NOT_ALLOWED"),
        ("CREATE TABLE y PARTITIONED BY (zz) AS SELECT id FROM o", "COLUMN_NOT_DEFINED_IN_TABLE"),
        ("CREATE TABLE y USING csv AS SELECT array(id) a FROM o", "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"),
        ("CREATE TABLE y USING delta AS SELECT 1", "UNSUPPORTED_FEATURE"),
        ("CREATE TABLE y (a int) USING csv", "UNSUPPORTED_FEATURE"),
        ("CREATE TABLE y USING csv OPTIONS (header true) AS SELECT 1", "UNSUPPORTED_FEATURE"),
        ("INSERT INTO u (k) SELECT 1", "UNSUPPORTED_FEATURE"),
        ("EXPLAIN CODEGEN SELECT 1", "UNSUPPORTED_FEATURE"),
        ("EXPLAIN", "PARSE_SYNTAX_ERROR"),
    ] {
        let error = small(sql, [json!({}), json!({})]).unwrap_err();
        assert_eq!((error.class.as_str(), error.place.is_some()), (class, true), "{sql}");
    }
}

#[test]
fn ctes_may_stand_before_an_insert() {
    let run = plain("WITH vips AS (SELECT * FROM u WHERE vip = 1) INSERT INTO TABLE db.u SELECT * FROM vips");
    assert_eq!((run.row_count, run.written.unwrap().files), (20.0, 4.0));
}

#[test]
fn a_sampled_write_has_a_file_for_each_task_and_day_until_it_is_repartitioned() {
    let write = |hint: &str, storage| {
        run(&large(&format!("CREATE TABLE w PARTITIONED BY (dt) AS SELECT {hint} * FROM orders"), [storage, json!({})]))
    };
    let scattered = write("", json!({}));
    let (tasks, scattered) = (f64::from(scattered.stages[0].tasks), scattered.written.unwrap());
    assert_near(scattered.files, tasks * 30.0, 0.01);
    assert_eq!(scattered.small_files, scattered.files);
    let gathered = write("/*+ REPARTITION(dt) */", json!({})).written.unwrap();
    assert_eq!((gathered.files, gathered.small_files), (30.0, 0.0));
    assert_near(gathered.bytes, scattered.bytes, 0.2);
    for run in [write("/*+ REBALANCE(dt) */", json!({})), write("", json!({"partitioned_by": ["dt"]}))] {
        assert_near(run.written.unwrap().files, run.stages.last().unwrap().tasks.into(), 0.25);
    }
}

#[test]
fn a_remedy_keeps_the_write() {
    let sql = "CREATE TABLE w USING orc AS SELECT order_id, name FROM orders o JOIN users u ON o.user_id = u.user_id";
    let comparison = Engine::new().compare(&large(sql, [json!({}), json!({})]), &Options::default(), &mut |_| ());
    let lanes = comparison.unwrap().lanes;
    assert_eq!(lanes.len(), 3);
    for lane in &lanes {
        assert!(lane.sql.starts_with("CREATE TABLE w USING orc AS\nSELECT"), "{}", lane.sql);
        assert_eq!(lane.run.written.as_ref().unwrap().files, f64::from(lane.run.stages.last().unwrap().tasks));
    }
    let largest = |lane: usize| lanes[lane].run.written.as_ref().unwrap().sizes.max;
    assert!(largest(0) > 5.0 * largest(2) && lanes[2].same_rows == Some(true));
}

#[test]
fn explain_returns_the_plan() {
    let query = "SELECT o.id, u.name FROM o JOIN u ON o.k = u.k WHERE u.vip < 5 AND o.s LIKE 'na%' AND o.g IN (1, 2) AND o.id + 1 > 3";
    for (mode, parts) in [
        (
            "",
            &[
                "== Physical Plan ==\nAdaptiveSparkPlan isFinalPlan=false\n+- Project",
                "StringStartsWith(s,na)",
                "In(g, [1,2])",
                "LessThan(vip,5)",
            ][..],
        ),
        ("FORMATTED", &["AdaptiveSparkPlan (10)\n+- Project (9)", "\n(7) BroadcastExchange\n"]),
        ("EXTENDED", &["== Analyzed Logical Plan ==", "== Optimized Logical Plan ==\nProject"]),
        ("COST", &["=4.6 GiB)\n+- Join Inner", "=6.7 GiB)", "=254.9 KiB)", "=594.7 KiB)", "=26.8 KiB)"]),
    ] {
        let run = plain(&format!("EXPLAIN {mode} {query}"));
        let text = run.explained().unwrap();
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    }
}
