use serde_json::{Value, json};
use skewlab::report::{PlanNode, Run};
use skewlab::scenario::Scenario;
use skewlab::{Engine, Options, Result};

pub const NO_BROADCAST: &str = "SET spark.sql.autoBroadcastJoinThreshold=-1;";

/// `o` has 20,000 rows, half of them with k = 0. `u` has one row for each of 2,000 keys.
pub fn small(sql: &str, storage: [Value; 2]) -> Result<Run> {
    let o = (0..20_000).map(|id| {
        let k = if id % 2 == 0 { 0 } else { id * 7919 % 2000 };
        format!("{id},{k},{},name_{},2026-07-0{}\n", id % 10, id % 500, 1 + id % 7)
    });
    let u = (0..2000).map(|k| format!("{k},user_{k},{}\n", k % 100));
    let mut engine = Engine::new();
    engine.add_file("o.csv", format!("id,k,g,s,d\n{}", o.collect::<String>()).as_bytes())?;
    engine.add_file("u.csv", format!("k,name,vip\n{}", u.collect::<String>()).as_bytes())?;
    let table =
        |name, storage| json!({"name": name, "source": {"csv": {"file": format!("{name}.csv")}}, "storage": storage});
    let settings = json!({
        "spark.default.parallelism": "4", "spark.sql.shuffle.partitions": "8",
        "spark.sql.files.maxPartitionBytes": "128k", "spark.sql.files.openCostInBytes": "0"});
    let scenario =
        json!({"sql": sql, "tables": [table("o", &storage[0]), table("u", &storage[1])], "settings": settings});
    engine.run(&serde_json::from_value(scenario).unwrap(), &Options { max_rows: None, ..Options::default() })
}

pub fn stored(sql: &str, storage: &Value) -> Run {
    small(sql, [storage.clone(), json!({})]).unwrap()
}

pub fn plain(sql: &str) -> Run {
    stored(sql, &json!({}))
}

/// A billion orders, 60% of them a guest's, and their users. Both are sampled.
pub fn large(sql: &str, storage: [Value; 2]) -> Scenario {
    let orders = json!([
        {"name": "order_id", "kind": {"sequence": {"start": 1}}},
        {"name": "user_id", "kind": {"key": {"distinct": 20_000_000, "hot": [{"value": -1, "share": 0.6}]}}},
        {"name": "dt", "kind": {"date": {"first": "2026-07-01", "days": 30}}},
        {"name": "note", "kind": {"text": {"width": 24}}}]);
    let users = json!([
        {"name": "user_id", "kind": {"sequence": {"start": -1}}},
        {"name": "name", "kind": {"text": {"width": 14}}},
        {"name": "vip", "kind": {"integer": {"min": 0, "max": 199}}}]);
    let table = |name, rows, columns, storage| json!({"name": name, "source": {"synthetic": {"rows": rows, "columns": columns}}, "storage": storage});
    let tables = [table("orders", 1_000_000_000, orders, &storage[0]), table("users", 20_000_000, users, &storage[1])];
    serde_json::from_value(json!({"sql": sql, "tables": tables})).unwrap()
}

pub fn run(scenario: &Scenario) -> Run {
    Engine::new().run(scenario, &Options::default()).unwrap()
}

/// The details of each `op` in the plan, from the top.
pub fn details(plan: &PlanNode, op: &str) -> Vec<String> {
    let below = plan.children.iter().flat_map(|child| details(child, op));
    (plan.op == op).then(|| plan.detail.clone()).into_iter().chain(below).collect()
}

pub fn sorted_rows(run: &Run) -> Vec<Vec<Option<String>>> {
    let mut rows = run.rows.clone();
    rows.sort();
    rows
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value - expected).abs() <= share * expected, "{value} is not within {share} of {expected}");
}
