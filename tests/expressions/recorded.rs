//! Every case against what real Spark made of it.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use skewlab::Result;
use skewlab::data::DataType;
use skewlab::expr::{Expr, Style, cast, function_names, simplify};

use crate::{Table, cases, column_name, lines, texts};

/// The columns for which the optimizer would infer `isnotnull`.
fn needs(expr: &Expr) -> BTreeSet<String> {
    match expr {
        Expr::Column(attribute) => [column_name(attribute)].into(),
        _ if expr.propagates_null() => expr.children().into_iter().flat_map(needs).collect(),
        _ => BTreeSet::new(),
    }
}

fn outcome(table: &mut Table, sql: &str) -> Result<Value> {
    let bound = table.bind(sql)?;
    let simple = simplify(bound.clone());
    let column = table.run(&simple).inspect_err(|_| assert!(simple.can_fail(), "{sql} fails but says it cannot"))?;
    assert_eq!(*column.data_type(), bound.data_type(), "{sql}");
    match table.run(&bound) {
        Ok(unsimplified) => assert_eq!(texts(&unsimplified), texts(&column), "{sql} changes when simplified"),
        // As in Spark, simplifying can drop an operand that would fail.
        Err(error) => assert!(bound.can_fail() && bound != simple, "{sql}: {error}"),
    }
    Ok(json!({
        "name": bound.print(Style::Name, &column_name),
        "type": bound.data_type().to_string(),
        "nullable": bound.nullable(),
        "needs": needs(&simple),
        "values": texts(&table.run(&cast(simple.clone(), &DataType::String, table.ansi))?),
    }))
}

#[test]
fn names_types_values_and_errors_are_sparks() {
    let recorded: Vec<Value> = lines(include_str!("recorded.jsonl")).map(|line| line.parse().unwrap()).collect();
    assert!(recorded.iter().map(|entry| &entry["sql"]).eq(cases()), "run scripts/record-expressions.py");
    let known: BTreeSet<_> = lines(include_str!("differences.txt")).collect();
    let (mut found, mut report) = (BTreeSet::new(), String::new());
    for mode in ["ansi", "legacy"] {
        let mut table = Table::new(mode == "ansi");
        for (entry, sql) in recorded.iter().zip(cases()) {
            let spark = entry.get(mode).unwrap_or(&entry["ansi"]);
            let ours = outcome(&mut table, sql).unwrap_or_else(|error| json!({ "error": error.class }));
            // Where Spark throws a bare Java exception, any class will do.
            if spark["error"].as_str().is_some_and(|class| class.ends_with("Exception")) && ours.get("error").is_some()
            {
                continue;
            }
            let fields = ["error", "name", "type", "nullable", "needs", "values"];
            let count = if spark.get("error").or(ours.get("error")).is_some() { 1 } else { fields.len() };
            for field in fields.into_iter().take(count).filter(|field| spark[field] != ours[field]) {
                let difference = format!("{field}: {sql}");
                if found.insert(difference.clone()) && !known.contains(&*difference) {
                    report += &format!("{difference} ({mode}): Spark {}, here {}\n", spark[field], ours[field]);
                }
            }
        }
    }
    assert!(report.is_empty(), "\n{report}");
    assert_eq!(known.iter().find(|line| !found.contains(**line)), None, "this no longer differs");
}

#[test]
fn every_function_has_a_case_and_a_place_in_the_manual() {
    let words = |text: &'static str| text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_lowercase);
    let tested: BTreeSet<_> = cases().flat_map(words).collect();
    let documented: BTreeSet<_> = words(include_str!("../../docs/functions.md")).collect();
    let mut names = function_names();
    assert!(names.len() > 100);
    names.retain(|name| !tested.contains(*name) || !documented.contains(*name));
    assert_eq!(names, [""; 0]);
}
