//! What the optimizer's expression rules leave in a plan.

use skewlab::expr::{Style, simplify, simplify_condition};

use crate::{Table, column_name};

#[test]
fn plans_show_simplified_expressions() {
    let mut table = Table::new(true);
    for (sql, plan) in [
        ("l != -1", "NOT (l = -1)"),
        ("dt >= '2026-07-22'", "(dt >= 2026-07-22)"),
        ("CAST(floor(rand(42) * 8) AS INT)", "cast(FLOOR((rand(42) * 8.0)) as int)"),
        ("sequence(0, 1 + 2)", "[0,1,2,3]"),
        ("1 / 0", "(1.0D / 0.0D)"),
        ("i + NULL", "cast(null as int)"),
        ("id IS NOT NULL AND b", "b"),
        ("NOT (i < 3 OR s IS NULL)", "((i >= 3) AND isnotnull(s))"),
        ("(i = big AND b) OR (l > 0 AND i = big)", "((i = big) AND (b OR (l > 0)))"),
        ("i IN (7, 7)", "(i = 7)"),
        ("7L = i", "(i = 7)"),
        ("i >= 1.5D", "(i > 1)"),
        ("i IN (1L, 2L)", "(i IN (1,2))"),
        ("i < 3000000000", "(isnotnull(i) OR cast(null as boolean))"),
        ("CAST(i AS INT)", "i"),
        ("CASE WHEN 1 > 2 THEN 0 WHEN b THEN 1 WHEN true THEN 2 ELSE 3 END", "CASE WHEN b THEN 1 ELSE 2 END"),
        ("nvl(id, 0)", "id"),
        ("id = id", "true"),
        ("i = i", "(i = i)"),
        ("s LIKE '/toys/%'", "startswith(s, '/toys/')"),
        ("s || '_' || i", "concat(s, '_', cast(i as string))"),
    ] {
        assert_eq!(simplify(table.bind(sql).unwrap()).print(Style::Plan, &column_name), plan, "{sql}");
    }
}

#[test]
fn a_condition_takes_null_for_false() {
    let mut table = Table::new(true);
    for (sql, plan) in
        [("y > 1000", "false"), ("y < 1000", "isnotnull(y)"), ("b OR i = NULL", "b"), ("NOT (b AND NULL)", "NOT b")]
    {
        assert_eq!(simplify_condition(table.bind(sql).unwrap()).print(Style::Plan, &column_name), plan, "{sql}");
    }
}
