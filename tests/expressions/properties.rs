//! What must hold for every case, whatever the rows.

use std::collections::BTreeMap;
use std::rc::Rc;

use skewlab::data::{Column, DataType, NO_ROW, RowIds, Taker, Value};
use skewlab::expr::{Draws, Expr, Input, SparkRandom, Style, evaluate, function_names, select, simplify};

use crate::{Table, cases, column_name, parse, texts};

fn bound_cases(table: &mut Table) -> Vec<(&'static str, Expr)> {
    let bound: Vec<_> = cases().filter_map(|sql| Some((sql, table.bind(sql).ok()?))).collect();
    assert!(bound.len() > 600);
    bound
}

/// Rows drawn from some of the table's five, so that other dictionary entries are never picked.
fn random_ids(random: &mut SparkRandom, rows: usize) -> Rc<RowIds> {
    let may_miss = random.next_int(3) == 0;
    let mut pool: Vec<_> = (0..=random.next_int(5)).map(|_| random.next_int(5) as u32).collect();
    pool.extend(may_miss.then_some(NO_ROW));
    match random.next_int(8) {
        0 => RowIds::zeros(rows),
        _ => RowIds::with_misses(
            (0..rows).map(|_| pool[random.next_int(pool.len() as i32) as usize]).collect(),
            may_miss,
        ),
    }
}

#[test]
fn encoding_changes_neither_values_nor_failures() {
    for seed in 0..24 {
        let (mut random, mut encoded) = (SparkRandom::new(seed), Table::new(seed % 2 == 0));
        let rows = [0, 1, 3, 20, 100, 100][seed as usize / 2 % 6];
        let mut takers: Vec<_> = (0..=seed / 12).map(|_| Taker::new(random_ids(&mut random, rows))).collect();
        for column in &mut encoded.columns {
            let chosen = random.next_int(takers.len() as i32) as usize;
            *column = column.take(&mut takers[chosen]);
        }
        let mut flat = encoded.clone();
        flat.columns.iter_mut().for_each(|column| *column = Column { dictionary: column.flat(), ids: None });
        for (sql, expr) in bound_cases(&mut flat) {
            let [expected, found] = [&flat, &encoded].map(|table| table.run(&expr).ok().map(|column| texts(&column)));
            assert_eq!(found, expected, "{sql}, seed {seed}");
            if let Some(values) = expected.filter(|_| expr.data_type() == DataType::Boolean && expr.is_deterministic())
            {
                let kept: Vec<_> =
                    (0..rows as u32).filter(|&row| values[row as usize].as_deref() == Some("true")).collect();
                let selected = encoded.with_input(|input| select(&expr, input)).unwrap();
                assert_eq!(selected, Some(kept).filter(|kept| kept.len() < rows), "{sql}, seed {seed}");
            }
        }
    }
}

#[test]
fn printed_sql_binds_back_to_the_same_expression() {
    for ansi in [true, false] {
        let mut table = Table::new(ansi);
        for (sql, expr) in bound_cases(&mut table) {
            for printed in [expr.print(Style::Sql, &column_name), parse(sql).unwrap().to_string()] {
                assert_eq!(table.bind(&printed), Ok(expr.clone()), "{sql} as {printed}");
            }
        }
    }
}

#[test]
fn folded_constants_print_as_sql_with_their_type_and_value() {
    let mut table = Table::new(true);
    for (attribute, column) in table.attributes.clone().iter().zip(table.columns.clone()) {
        for row in 0..column.len() {
            let literal = Expr::Literal(column.value(row), attribute.data_type.clone());
            let printed = literal.print(Style::Sql, &column_name);
            assert_eq!(format!("{:?}", simplify(table.bind(&printed).unwrap())), format!("{literal:?}"), "{printed}");
        }
    }
}

#[test]
fn expressions_that_print_alike_in_a_plan_are_alike() {
    let (mut table, mut seen) = (Table::new(true), BTreeMap::new());
    for (sql, expr) in bound_cases(&mut table) {
        let expr = simplify(expr);
        let outcome = (expr.data_type(), table.run(&expr).ok().map(|column| texts(&column)));
        let earlier = seen.entry(expr.print(Style::Plan, &column_name)).or_insert_with(|| outcome.clone());
        assert_eq!(*earlier, outcome, "{sql}");
    }
}

/// Arguments at the edges of their types, where arithmetic overflows and text ends.
const EXTREMES: &str = "y; i; big; l; -l; f; odd; 1e308; m; w; 0.99999999999999999999999999999999999999; s; bad; b; dt; ts; a; words; \
    NULL; 0; -1; 2147483647; -2147483648; -9223372036854775808; ''; 'é'; 'year'; 'yyyy-MM-dd SSSSSSSSS'; 'sun'; array(); \
    array(a); date_from_unix_date(big); timestamp_micros(l); timestamp_micros(-l - 1)";

#[test]
fn no_call_panics_or_misstates_its_type() {
    let extremes: Vec<_> = EXTREMES.split("; ").collect();
    let mut random = SparkRandom::new(1);
    let mut pick = || extremes[random.next_int(extremes.len() as i32) as usize];
    let mut calls = Vec::new();
    for name in function_names() {
        calls.extend(extremes.iter().map(|only| format!("{name}({only})")));
        calls.extend((0..200).map(|count| format!("{name}({})", [pick(), pick(), pick()][count % 2..].join(", "))));
    }
    for operator in ["+", "-", "*", "/", "%", "DIV", "&", "<", "=", "<=>", "||", "LIKE"] {
        calls.extend((0..300).map(|_| format!("{} {operator} {}", pick(), pick())));
    }
    for suffix in ["::decimal(38,38)", "::array<int>", " + INTERVAL 9223372036854775807 MONTHS", " - INTERVAL 9 HOURS"]
    {
        calls.extend(extremes.iter().map(|value| format!("{value}{suffix}")));
    }
    for mut table in [true, false].map(Table::new) {
        for sql in &calls {
            let Ok(expr) = table.bind(sql) else { continue };
            let Ok(column) = table.run(&simplify(expr.clone())) else { continue };
            assert_eq!((column.data_type(), texts(&column).len()), (&expr.data_type(), 5), "{sql}");
        }
    }
}

#[test]
fn a_function_of_one_dictionary_keeps_its_ids() {
    let mut table = Table::new(true);
    let ids = RowIds::with_misses((0..100).map(|row| [0, 1, 4, NO_ROW][row % 4]).collect(), true);
    let mut taker = Taker::new(ids.clone());
    table.columns.iter_mut().for_each(|column| *column = column.take(&mut taker));
    let expr = table.bind("concat(upper(s), CASE WHEN i > 0 THEN n ELSE 'x' END)").unwrap();
    assert!(Rc::ptr_eq(&table.run(&expr).unwrap().ids.unwrap(), &ids));
}

fn draws(seed: i64, draws: Draws, rows: usize) -> Vec<f64> {
    let input = Input { attributes: &[], columns: &[], rows, draws };
    evaluate(&Expr::Rand { seed }, &input).unwrap().flat().doubles().to_vec()
}

#[test]
fn each_task_draws_from_its_own_generator() {
    let [first, third] = [5, 7].map(|seed| draws(seed, Draws::PerTask(&RowIds::zeros(2)), 2));
    let mixed = draws(5, Draws::PerTask(&RowIds::new(vec![2, 0, 0, 2])), 4);
    assert_eq!(mixed, [third[0], first[0], first[1], third[1]]);
}

#[test]
fn even_draws_fill_every_salt_equally() {
    for seed in 0..50 {
        let mut counts = [0i32; 16];
        draws(seed, Draws::Even, 16_000).iter().for_each(|draw| counts[(draw * 16.0) as usize] += 1);
        assert!(counts.iter().all(|count| (count - 1000).abs() <= 6), "seed {seed}: {counts:?}");
    }
}

#[test]
fn a_rand_without_a_seed_gets_one_from_the_query() {
    let mut table = Table::new(true);
    assert_eq!(table.bind("rand()"), Ok(Expr::Rand { seed: 99 }));
    assert_eq!(simplify(table.bind("rand() IS NULL").unwrap()), Expr::Literal(Value::Int(0), DataType::Boolean));
}
