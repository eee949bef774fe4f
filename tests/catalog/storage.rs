use serde_json::json;
use skewlab::report::{Rule, Run};
use skewlab::scenario::Source;
use skewlab::{Engine, Options};

use crate::support::{NO_BROADCAST, assert_near, details, large, plain, run, small, sorted_rows, stored};

const JOIN: &str = "SELECT order_id, name FROM orders o JOIN users u ON o.user_id = u.user_id";

fn busy_seconds(run: &Run) -> f64 {
    run.totals.core_hours * run.totals.utilisation * 3600.0
}

#[test]
fn packs_files_and_prunes_partitions_as_spark_does() {
    let (many, partitioned) = (json!({"files": 40}), json!({"partitioned_by": ["g"]}));
    let cost = "SET spark.sql.files.openCostInBytes=20k;";
    for (storage, set_up, filter, tasks) in [
        (&many, "", "true", 5),
        (&many, cost, "true", 10),
        (&partitioned, cost, "true", 8),
        (&partitioned, cost, "g < 3", 4),
        (&partitioned, cost, "g = 1 AND k > 5", 3),
        (&partitioned, cost, "g = 1 OR k = 5", 8),
    ] {
        assert_eq!(
            stored(&format!("{set_up} SELECT * FROM o WHERE {filter}"), storage).totals.tasks,
            tasks,
            "{filter}"
        );
    }
}

#[test]
fn the_stored_form_never_changes_the_rows() {
    let buckets = json!({"columns": ["k"], "count": 4});
    let storages = [
        json!({"format": "parquet", "files": 7}),
        json!({"format": "orc", "partitioned_by": ["d", "g"]}),
        json!({"buckets": buckets, "files": 2, "partitioned_by": ["g"]}),
        json!({"format": "parquet", "buckets": buckets}),
    ];
    for query in [
        "SELECT id, g, s FROM o WHERE id BETWEEN 9000 AND 9100 OR id IN (3, 19999)",
        "SELECT k, count(*) FROM o WHERE k IN (0, 5, 7) GROUP BY k",
        "SELECT count(*) FROM o WHERE g = 77",
        "SELECT count(*) FROM o WHERE id < 0",
        "SELECT id, name FROM o JOIN u ON o.k = u.k WHERE (g = 1 AND vip = 9) OR (g = 3 AND vip < 20)",
        "SELECT /*+ BROADCAST(u) */ d, count(*) FROM o JOIN u ON o.g = u.k WHERE vip IN (1, 4) GROUP BY d",
        "SELECT id, rank() OVER (PARTITION BY k ORDER BY id) FROM o WHERE d > DATE '2026-07-06'",
    ] {
        let sql = format!("{NO_BROADCAST} {query}");
        let expected = sorted_rows(&plain(&sql));
        storages
            .iter()
            .for_each(|storage| assert!(sorted_rows(&stored(&sql, storage)) == expected, "{query} {storage}"));
    }
}

#[test]
fn partition_columns_come_last_and_their_filters_go_to_the_scan() {
    let run = stored("SELECT * FROM o WHERE (g = 1 AND k = 2) OR (g = 2 AND k = 5)", &json!({"partitioned_by": ["g"]}));
    assert_eq!(run.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>(), ["id", "k", "s", "d", "g"]);
    let scan = &details(&run.final_plan, "Scan")[0];
    assert!(scan.ends_with("[((g#2 = 1) OR (g#2 = 2))], PushedFilters: [Or(EqualTo(k,2),EqualTo(k,5))]"), "{scan}");
}

#[test]
fn buckets_save_a_shuffle_or_are_ignored() {
    let bucketed = json!({"format": "parquet", "buckets": {"columns": ["k"], "count": 4}});
    for (query, both, exchanges, is_bucketed) in [
        ("SELECT id, name FROM o JOIN u ON o.k = u.k", true, &[][..], true),
        ("SELECT id, name FROM o JOIN u ON o.k = u.k", false, &[4], true),
        ("SELECT k, count(*) FROM o GROUP BY k", false, &[], true),
        ("SELECT g, count(*) FROM o GROUP BY g", false, &[8], false),
        ("SELECT id FROM o WHERE k = 5", false, &[], false),
        ("SELECT /*+ BROADCAST(u) */ id, name FROM o JOIN u ON o.k = u.k", false, &[], false),
        ("SELECT id, name FROM o JOIN u ON o.k = u.k AND o.g = u.vip", false, &[8, 8], false),
    ] {
        let storage = [bucketed.clone(), if both { bucketed.clone() } else { json!({}) }];
        let plan = small(&format!("{NO_BROADCAST} {query}"), storage).unwrap().initial_plan;
        let found = details(&plan, "Exchange");
        assert_eq!(found.len(), exchanges.len(), "{query}");
        assert!(found.iter().zip(exchanges).all(|(found, count)| found.contains(&format!(", {count})"))), "{query}");
        assert_eq!(details(&plan, "Scan")[0].contains("Bucketed: true"), is_bucketed, "{query}");
    }
}

#[test]
fn a_hot_key_makes_a_hot_bucket_that_is_not_split() {
    let bucketed = json!({"format": "parquet", "buckets": {"columns": ["user_id"], "count": 64}});
    let scenario = large(JOIN, [bucketed.clone(), bucketed]);
    let lanes = Engine::new().compare(&scenario, &Options::default(), &mut |_| ()).unwrap().lanes;
    let (run, stage) = (&lanes[1].run, &lanes[1].run.stages[0]);
    assert_eq!((run.stages.len(), stage.tasks, lanes[1].same_rows), (1, 64, Some(true)));
    assert!(stage.task_seconds.max > 50.0 * stage.task_seconds.median);
    assert!(!run.decisions.iter().any(|decision| decision.rule == Rule::SkewJoin && decision.fired));
    assert_near(run.row_count, 1e9, 0.02);
}

#[test]
fn a_columnar_scan_reads_only_the_columns_and_row_groups_that_it_needs() {
    let scan = |sql, format| run(&large(sql, [json!({"format": format, "files": 10}), json!({})]));
    for format in ["parquet", "orc"] {
        let (narrow, wide) = (scan("SELECT dt FROM orders", format), scan("SELECT note FROM orders", format));
        assert!(busy_seconds(&wide) > 1.5 * busy_seconds(&narrow));
        let ordered = scan("SELECT note FROM orders WHERE order_id > 990000000", format);
        let unordered = scan("SELECT note FROM orders WHERE user_id > 19500000", format);
        assert!(busy_seconds(&unordered) > 10.0 * busy_seconds(&ordered));
        [ordered, unordered].iter().for_each(|run| assert_near(run.row_count, 1e7, 0.1));
    }
}

#[test]
fn a_sampled_scan_prunes_partitions() {
    let scan = |sql| run(&large(sql, [json!({"partitioned_by": ["dt"], "files": 100}), json!({})]));
    let (day, month) = (scan("SELECT note FROM orders WHERE dt = '2026-07-04'"), scan("SELECT note FROM orders"));
    assert_near(day.row_count, 1e9 / 30.0, 0.02);
    assert_near(busy_seconds(&day), busy_seconds(&month) / 30.0, 0.1);
    assert_eq!(scan("SELECT note FROM orders WHERE dt = '2020-01-01'").row_count, 0.0);
}

/// Spark wrote 300,000 rows of each kind, drawn at random in the same way.
#[test]
fn modelled_sizes_are_near_those_of_real_files() {
    for (kind, parquet, orc) in [
        (json!({"key": {"distinct": 100}}), 0.884, 0.847),
        (json!({"key": {"distinct": 10_000}}), 1.891, 1.832),
        (json!({"key": {"distinct": 1_000_000}}), 4.941, 2.825),
        (json!({"key": {"distinct": 1_000_000_000}}), 6.032, 4.007),
        (json!({"key": {"distinct": 1000, "prefix": "shop_"}}), 1.271, 1.495),
        (json!({"integer": {"min": 0, "max": 999}}), 1.27, 1.489),
        (json!({"text": {"width": 14}}), 11.751, 6.522),
        (json!({"text": {"width": 50}}), 36.872, 20.777),
        (json!({"money": {"max": 1000}}), 4.497, 2.6),
        (json!({"measure": {"max": 1000}}), 5.211, 3.6),
        (json!({"date": {"first": "2026-01-01", "days": 30}}), 0.632, 0.873),
    ] {
        for (format, bytes_per_row) in [("parquet", parquet), ("orc", orc)] {
            let source = json!({"synthetic": {"rows": 300_000, "columns": [{"name": "x", "kind": kind}]}});
            let table = json!({"name": "t", "source": source, "storage": {"format": format}});
            let scenario = serde_json::from_value(json!({"sql": "SELECT * FROM t", "tables": [table]})).unwrap();
            let tables = Engine::new().compare(&scenario, &Options::default(), &mut |_| ()).unwrap().tables;
            assert_near(tables[0].file_bytes / 300_000.0, bytes_per_row, 0.2);
        }
    }
}

#[test]
fn every_lane_agrees_on_stored_tables_of_any_size() {
    let storage = json!({"format": "orc", "partitioned_by": ["dt"], "buckets": {"columns": ["user_id"], "count": 8}});
    let set_up = "SET spark.sql.cbo.enabled=true; ANALYZE TABLE orders COMPUTE STATISTICS FOR ALL COLUMNS;";
    for (count, filter) in [
        (0, "true"),
        (1, "vip > 0"),
        (3000, "dt > '2030-01-01'"),
        (1 << 30, "vip = 1"),
        (1 << 30, "o.user_id = 5"),
        (1 << 30, "dt > '2030-01-01'"),
    ] {
        let query = format!("{set_up} CREATE TABLE w PARTITIONED BY (name) AS {JOIN} WHERE {filter}");
        let mut scenario = large(&query, [storage.clone(), json!({"files": 3})]);
        let Source::Synthetic { rows, .. } = &mut scenario.tables[0].source else { unreachable!() };
        *rows = count;
        for lane in Engine::new().compare(&scenario, &Options::default(), &mut |_| ()).unwrap().lanes {
            let written = lane.run.written.unwrap();
            assert!(
                lane.seconds.is_finite() && written.files <= lane.run.row_count + 1.0,
                "{count} {filter} {written:?}"
            );
            assert_ne!(lane.same_rows, Some(false), "{count} {filter}");
        }
    }
}

#[test]
fn too_many_files_are_refused() {
    let scenario = large("SELECT * FROM orders", [json!({"partitioned_by": ["user_id"]}), json!({})]);
    assert_eq!(Engine::new().run(&scenario, &Options::default()).unwrap_err().class, "LIMIT_EXCEEDED");
}
