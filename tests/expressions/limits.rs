//! Bad and oversized input gets an error that names the place and the cause.

use skewlab::expr::{Style, simplify};
use skewlab::sql::parse_query;
use skewlab::{Error, Place, Result};

use crate::{Table, cases, column_name};

fn run(sql: &str) -> Result<()> {
    let mut table = Table::new(true);
    let expr = table.bind(sql)?;
    assert!(!expr.print(Style::Sql, &column_name).is_empty());
    table.run(&expr)?;
    table.run(&simplify(expr)).map(|_| ())
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn errors_name_their_place_and_cause() {
    for (sql, class, line, column, words) in [
        ("1 +\n  uper(s)", "UNRESOLVED_ROUTINE", 2, 3, "upper"),
        ("soundex(s)", "UNSUPPORTED_FEATURE", 1, 8, "soundex"),
        ("current_date", "UNSUPPORTED_FEATURE", 1, 8, "same result every time"),
        ("dt - dt", "UNSUPPORTED_FEATURE", 1, 8, "datediff"),
        ("length(upper(a))", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", 1, 15, "array<int>"),
        ("upper(DISTINCT s)", "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", 1, 8, "DISTINCT"),
        ("1 +\n\n )", "PARSE_SYNTAX_ERROR", 3, 2, "found )"),
        ("'open", "PARSE_SYNTAX_ERROR", 1, 8, "Unterminated"),
    ] {
        let Error { class: found, message, place } = run(sql).unwrap_err();
        assert_eq!((&*found, place), (class, Some(Place::Sql { line, column })), "{sql}");
        assert!(message.contains(words), "{sql}: {message}");
    }
    assert!(run("CAST(bad AS INT)").unwrap_err().message.contains("'1.5'"));
}

#[test]
fn every_error_in_binding_has_a_place() {
    let mut table = Table::new(true);
    for sql in cases() {
        assert!(table.bind(sql).err().is_none_or(|error| error.place.is_some()), "{sql}");
    }
}

#[test]
fn values_that_would_blow_up_are_refused() {
    for sql in [
        "repeat(s, 2000000000)",
        "lpad(s, 2000000000, 'x')",
        "sequence(-9223372036854775808, 9223372036854775807)",
        "array_repeat(sequence(1, 100000), 100000)",
        "replace(repeat('a', 900000), 'a', repeat('b', 900000))",
        "regexp_replace(repeat('a', 900000), '', repeat('b', 900000))",
        &nested("nullif(", "i", ", 0)", 30),
    ] {
        assert_eq!(run(sql).unwrap_err().class, "LIMIT_EXCEEDED", "{sql:.60}");
    }
}

#[test]
fn the_deepest_expressions_fit_a_browsers_stack() {
    let shapes: [fn(usize) -> String; 8] = [
        |size| nested("", "id", " + id", size),
        |size| nested("", "b", " AND i IS NULL", size),
        |size| nested("", "s", " || s", size),
        |size| nested("", "id", "::int", size),
        |size| nested("NOT ", "b", "", size),
        |size| nested("abs(", "id", ")", size),
        |size| nested("(", "id", " + 1 + 1 + 1 + 1 + 1 + 1 + 1)", size),
        |size| nested("CASE WHEN b THEN 1 ELSE ", "id", " END", size),
    ];
    let check = move || {
        for shape in shapes {
            let (size, error) = (1..).find_map(|size| Some((size * 4, run(&shape(size * 4)).err()?))).unwrap();
            assert!(size > 30 && error.class == "LIMIT_EXCEEDED", "{}: {error}", shape(1));
            assert_eq!(run(&shape(10_000)).unwrap_err().class, "LIMIT_EXCEEDED");
        }
        for open in ["SELECT * FROM a JOIN (", "SELECT 1 IN (", "SELECT 1 UNION ALL ("] {
            assert!(parse_query(&nested(open, "SELECT 1", ")", 12)).is_ok(), "{open}");
            assert_eq!(parse_query(&nested(open, "SELECT 1", ")", 13)).unwrap_err().class, "LIMIT_EXCEEDED", "{open}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_mistake_deep_inside_brackets_is_found_at_once() {
    for (open, close) in [("(", ")"), ("CAST(", " AS INT)"), ("floor(", ")"), ("trim(", ")"), ("position(", ")")] {
        assert!(run(&nested(open, "1 + +", close, 40)).is_err());
    }
    assert!(parse_query(&nested("SELECT * FROM (", "SELECT 1 + +", ")", 12)).is_err());
    assert!(parse_query(&format!("SELECT * FROM {}", nested("(", "t t t", ")", 40))).is_err());
}

#[test]
fn queries_print_back_as_they_were_written() {
    for sql in [
        "SELECT /*+ BROADCAST(u) */ `a``b`, 1.5D, 'x\\\\\\'y' FROM o LEFT SEMI JOIN u ON o.k <=> u.k",
        "SELECT * EXCEPT (a) FROM t LATERAL VIEW OUTER explode(sequence(0, 7)) s AS salt DISTRIBUTE BY k",
        "SELECT k DIV 2, sum(v) FILTER (WHERE x[0] > 1L) FROM t GROUP BY ALL",
        "SELECT k FROM t GROUP BY ROLLUP (a, b), CUBE (c), GROUPING SETS ((a), ())",
    ] {
        assert_eq!(parse_query(&format!("{sql};")).unwrap().to_string(), sql);
    }
}
