use serde_json::json;
use skewlab::report::Run;

use crate::support::{NO_BROADCAST, assert_near, details, large, plain, run, sorted_rows, stored};

const BLOOM: &str = "SET spark.sql.optimizer.runtime.bloomFilter";

fn bloom_filters(run: &Run) -> usize {
    details(&run.initial_plan, "Filter").iter().filter(|detail| detail.starts_with("might_contain")).count()
}

#[test]
fn a_bloom_filter_goes_where_spark_puts_one_and_keeps_the_rows() {
    for (query, filters) in [
        ("SELECT id, name FROM o JOIN u ON o.k = u.k WHERE vip = 1", 1),
        ("SELECT id, name FROM o LEFT JOIN u ON o.k = u.k WHERE o.g = 1", 0),
        ("SELECT id, name FROM u LEFT JOIN o ON o.k = u.k WHERE vip = 1", 1),
        ("SELECT id FROM o WHERE k IN (SELECT k FROM u WHERE vip = 1)", 1),
        ("SELECT id, name FROM o JOIN u ON o.k = u.k", 0),
        ("SELECT id, name FROM o JOIN u ON o.k = u.k AND o.g = u.vip WHERE name LIKE '%1'", 2),
    ] {
        let with = plain(&format!("{NO_BROADCAST} {BLOOM}.applicationSideScanSizeThreshold=100k; {query}"));
        let without = plain(&format!("{NO_BROADCAST} {query}"));
        assert_eq!((bloom_filters(&with), bloom_filters(&without)), (filters, 0), "{query}");
        assert!(sorted_rows(&with) == sorted_rows(&without), "{query}");
    }
}

#[test]
fn a_bloom_filter_shrinks_a_large_shuffle_as_far_as_its_size_allows() {
    let join = |set_up: &str| {
        let query =
            "SELECT order_id FROM orders o JOIN users u ON o.user_id = u.user_id WHERE vip < 10 AND u.user_id > 0";
        let run = run(&large(&format!("{BLOOM}.creationSideThreshold=1g; {set_up} {query}"), [json!({}), json!({})]));
        let shuffled = run.stages.iter().find(|stage| stage.title == "orders").unwrap().rows;
        (shuffled, run.row_count, run.stages[0].title.ends_with("bloom filter"))
    };
    let (all, rows, has_job) = join(&format!("{BLOOM}.enabled=false;"));
    assert!(!has_job);
    // A million keys leave 1.8% of the others in the default 8,388,608 bits, and 63% in a million bits.
    for (set_up, rate) in [(String::new(), 0.018), (format!("{BLOOM}.numBits=1000000;"), 0.632)] {
        let (shuffled, same_rows, has_job) = join(&set_up);
        assert_near(shuffled, all * (0.05 + 0.95 * rate), 0.1);
        assert_near(same_rows, rows, 0.01);
        assert!(has_job);
    }
}

#[test]
fn a_broadcast_join_prunes_partitions() {
    let (query, storage) = ("SELECT id FROM o JOIN u ON o.g = u.k WHERE vip = 1", json!({"partitioned_by": ["g"]}));
    let scan_tasks = |set_up: &str| {
        let run = stored(&format!("SET spark.sql.files.openCostInBytes=128k; {set_up} {query}"), &storage);
        assert_eq!(run.row_count, 2000.0);
        let is_pruned = details(&run.final_plan, "Scan")[0].contains("dynamicpruningexpression");
        (run.stages.iter().find(|stage| stage.title.starts_with("o")).unwrap().tasks, is_pruned)
    };
    assert_eq!(scan_tasks(""), (1, true));
    assert_eq!(scan_tasks("SET spark.sql.optimizer.dynamicPartitionPruning.enabled=false;"), (10, false));
    assert_eq!(scan_tasks(NO_BROADCAST), (10, false));
}
