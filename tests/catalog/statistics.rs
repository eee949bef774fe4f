use serde_json::{Value, json};
use skewlab::scenario::Statistics;

use crate::support::{assert_near, details, large, run, small, stored};

const CBO: &str = "SET spark.sql.cbo.enabled=true;";

/// What EXPLAIN COST prints for the top of the plan.
fn estimate(set_up: &str, query: &str, storage: &Value) -> String {
    let run = stored(&format!("{set_up} EXPLAIN COST {query}"), storage);
    let top = run.explained().unwrap().lines().nth(1).unwrap();
    top.rsplit_once("sizeInBytes=").unwrap().1.trim_end_matches(')').to_owned()
}

fn analysed(scope: &str) -> String {
    format!("{CBO} ANALYZE TABLE o COMPUTE STATISTICS {scope}; ANALYZE TABLE u COMPUTE STATISTICS {scope};")
}

#[test]
fn a_partitioned_table_has_no_size_until_it_is_pruned_or_analysed() {
    let storage = json!({"partitioned_by": ["g"]});
    assert_eq!(estimate("", "SELECT * FROM o", &storage), "8.0 EiB");
    assert_eq!(estimate("", "SELECT * FROM o WHERE g < 3", &storage), "164.3 KiB");
    assert_eq!(estimate("", "SELECT id FROM o WHERE g = 1 AND k > 5", &storage), "16.6 KiB");
    assert_eq!(estimate("ANALYZE TABLE o COMPUTE STATISTICS NOSCAN;", "SELECT * FROM o", &storage), "555.6 KiB");
}

#[test]
fn row_counts_alone_tell_nothing_of_filters_and_joins() {
    for (query, expected) in [
        ("SELECT * FROM o WHERE g = 1", "1093.8 KiB, rowCount=2.00E+4"),
        ("SELECT g, count(*) FROM o GROUP BY g", "468.8 KiB"),
        ("SELECT id, name FROM o JOIN u ON o.k = u.k", "1373.3 MiB, rowCount=4.00E+7"),
        ("SELECT * FROM o LIMIT 5", "280.0 B, rowCount=5"),
    ] {
        assert_eq!(estimate(&analysed(""), query, &json!({})), expected, "{query}");
    }
    assert_eq!(estimate(CBO, "SELECT * FROM o WHERE g = 1", &json!({})), "594.7 KiB");
}

/// Spark's counts of distinct values are sketches, and were up to 3% off.
#[test]
fn column_statistics_give_sparks_row_counts() {
    for (query, rows) in [
        ("SELECT * FROM o WHERE g = 1", 2000),
        ("SELECT * FROM o WHERE id < 5000", 5001),
        ("SELECT * FROM o WHERE id >= 100 AND id <= 200", 101),
        ("SELECT * FROM o WHERE g = 1 OR k = 5", 2019),
        ("SELECT * FROM o WHERE NOT g = 1", 18_000),
        ("SELECT * FROM o WHERE g IN (1, 2, 77)", 4000),
        ("SELECT * FROM o WHERE s = 'name_1'", 40),
        ("SELECT * FROM o WHERE s LIKE 'n%'", 20_000),
        ("SELECT * FROM o WHERE d > DATE '2026-07-05'", 6667),
        ("SELECT * FROM o WHERE g = 77", 0),
        ("SELECT * FROM o WHERE k IS NULL", 0),
        ("SELECT g, count(*) FROM o GROUP BY g", 10),
        ("SELECT g, s, count(*) FROM o WHERE id < 100 GROUP BY g, s", 3),
        ("SELECT id, name FROM o JOIN u ON o.k = u.k", 20_545),
        ("SELECT id, name FROM o JOIN u ON o.k = u.k WHERE vip = 1", 402),
        ("SELECT id, name FROM o LEFT JOIN u ON o.k = u.k AND vip = 1", 20_000),
        ("SELECT id, name FROM o FULL JOIN u ON o.k = u.k", 20_545),
        ("SELECT id FROM o WHERE k IN (SELECT k FROM u)", 20_000),
        ("SELECT k FROM o UNION ALL SELECT k FROM u", 22_000),
        ("SELECT k, count(*) FROM (SELECT k FROM o UNION ALL SELECT k FROM u) GROUP BY k", 1947),
    ] {
        let found = estimate(&analysed("FOR ALL COLUMNS"), query, &json!({}));
        assert_near(found.split_once("rowCount=").unwrap().1.parse().unwrap(), rows.into(), 0.03);
    }
}

#[test]
fn statistics_decide_the_join_of_sampled_tables() {
    let is_broadcast = |set_up: &str, filter: &str, rows, columns| {
        let sql =
            format!("{set_up} SELECT order_id, name FROM orders o JOIN users u ON o.user_id = u.user_id {filter}");
        let mut scenario = large(&sql, [json!({}), json!({})]);
        scenario.tables[1].statistics = Some(Statistics { rows, age_hours: 72.0, columns });
        let run = run(&scenario);
        let is_noted = run.notes.iter().any(|note| note.contains("72 hours old"));
        (!details(&run.initial_plan, "BroadcastHashJoin").is_empty(), is_noted)
    };
    assert_eq!(is_broadcast("", "", 1000, false), (true, true));
    assert_eq!(is_broadcast("ANALYZE TABLE users COMPUTE STATISTICS;", "", 1000, false), (false, false));
    assert_eq!(is_broadcast("", "WHERE vip = 1", 20_000_000, true), (false, false));
    assert_eq!(is_broadcast(CBO, "WHERE vip = 1", 20_000_000, true), (true, false));
    assert_eq!(is_broadcast(CBO, "WHERE vip = 1", 20_000_000, false), (false, false));
}

#[test]
fn analyze_fails_as_in_spark() {
    for (statement, class) in [
        ("v COMPUTE STATISTICS", "EXPECT_PERMANENT_VIEW_NOT_TEMP"),
        ("v COMPUTE STATISTICS FOR ALL COLUMNS", "UNSUPPORTED_FEATURE.ANALYZE_UNCACHED_TEMP_VIEW"),
        ("o COMPUTE STATISTICS FOR COLUMNS zz", "COLUMN_NOT_FOUND"),
        ("nope COMPUTE STATISTICS", "TABLE_OR_VIEW_NOT_FOUND"),
        ("o COMPUTE STATISTICS FOR COLUMNS", "PARSE_SYNTAX_ERROR"),
    ] {
        let sql = format!("CREATE TEMP VIEW v AS SELECT 1; ANALYZE TABLE {statement}; SELECT 1");
        assert_eq!(small(&sql, [json!({}), json!({})]).unwrap_err().class, class);
    }
}
