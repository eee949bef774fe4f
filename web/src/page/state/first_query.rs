//! Guesses a query for uploaded tables from their columns' names and types.

use skewlab::report::{ColumnSummary, TableSummary};

/// Words that would read as SQL where a table's or a column's name stands.
const KEYWORDS: &str = "all and anti as between by case cast cross distinct else end except exists false from full \
    group having in inner intersect interval is join lateral left like limit natural not null on or order outer right \
    select semi table then true union user using values when where window with";

/// Joins the newest table to another if they seem to share a key, and otherwise counts its rows by a likely key.
pub fn suggest(newest_first: &[TableSummary]) -> Option<String> {
    let (newest, others) = newest_first.split_first()?;
    others.iter().find_map(|other| join(newest, other)).or_else(|| {
        let table = newest_first.iter().take(2).max_by(|a, b| a.rows.total_cmp(&b.rows))?;
        let key = table.columns.iter().rev().max_by_key(|column| key_likeness(table, column))?;
        let (table, key) = (quoted(&table.name), quoted(&key.name));
        Some(format!("SELECT {key}, count(*) AS row_count\nFROM {table}\nGROUP BY {key}"))
    })
}

fn join(a: &TableSummary, b: &TableSummary) -> Option<String> {
    let (fact, dimension) = if a.rows > b.rows { (a, b) } else { (b, a) };
    let pairs = fact.columns.iter().flat_map(|left| dimension.columns.iter().map(move |right| (left, right)));
    let scored = pairs.filter_map(|(left, right)| Some((pair_score(fact, left, dimension, right)?, left, right)));
    let (_, left, right) = scored.rev().max_by_key(|&(score, ..)| score)?;
    let [fact, dimension, left, right] =
        [&fact.name, &dimension.name, &left.name, &right.name].map(|name| quoted(name));
    let condition = if left.eq_ignore_ascii_case(&right) {
        format!("USING ({left})")
    } else {
        format!("\n  ON {fact}.{left} = {dimension}.{right}")
    };
    Some(format!("SELECT *\nFROM {fact}\nJOIN {dimension} {condition}").replace(" \n", "\n"))
}

fn pair_score(
    fact: &TableSummary,
    left: &ColumnSummary,
    dimension: &TableSummary,
    right: &ColumnSummary,
) -> Option<u8> {
    if family(left) != family(right) {
        return None;
    }
    let (left_name, right_name) = (left.name.to_lowercase(), right.name.to_lowercase());
    let names_dimension = left_name.contains(&stem(dimension));
    if left_name == right_name {
        Some(key_likeness(fact, left) + 2 * u8::from(names_dimension))
    } else {
        (names_dimension && ["id", "key", "code"].contains(&right_name.as_str())).then_some(4)
    }
}

/// Highest for a column that looks like a foreign key, and lowest for the table's own.
fn key_likeness(table: &TableSummary, column: &ColumnSummary) -> u8 {
    let name = column.name.to_lowercase();
    let is_key = ["id", "key", "code"].iter().any(|ending| name.ends_with(ending));
    match is_key {
        true if name == "id" || name.starts_with(&stem(table)) => 1,
        true => 3,
        false if column.data_type == "string" => 2,
        false => 0,
    }
}

/// "countr" for countries, so that it is found in `iso_country`.
fn stem(table: &TableSummary) -> String {
    let name = table.name.to_lowercase();
    name.strip_suffix("ies").or(name.strip_suffix('s')).unwrap_or(&name).to_owned()
}

fn family(column: &ColumnSummary) -> &str {
    column.data_type.trim_start_matches("big")
}

fn quoted(name: &str) -> String {
    let plain = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(name));
    if plain { name.to_owned() } else { format!("`{}`", name.replace('`', "``")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(name: &str, rows: f64, columns: &str) -> TableSummary {
        let columns = columns.split(',').filter_map(|column| column.split_once(':'));
        let columns = columns.map(|(name, kind)| ColumnSummary { name: name.into(), data_type: kind.into() }).collect();
        TableSummary { name: name.into(), rows, file_bytes: 0.0, files: 1, sample_rows: None, columns }
    }

    #[test]
    fn joins_on_a_shared_foreign_key_before_a_shared_id() {
        let tables = [
            table("shops", 9.0, "id:int,name:string,shop_id:int"),
            table("sales", 99.0, "id:int,shop_id:bigint,name:string"),
        ];
        assert_eq!(suggest(&tables).unwrap(), "SELECT *\nFROM sales\nJOIN shops USING (shop_id)");
    }

    #[test]
    fn joins_a_column_that_names_the_other_table_to_its_key() {
        let tables = [table("ports", 99.0, "id:int,iso_country:string"), table("countries", 9.0, "id:int,code:string")];
        assert_eq!(
            suggest(&tables).unwrap(),
            "SELECT *\nFROM ports\nJOIN countries\n  ON ports.iso_country = countries.code"
        );
    }

    #[test]
    fn groups_a_lone_table_and_quotes_odd_names() {
        let sql = suggest(&[table("order", 9.0, "order_id:int,price:double,Shop `ID:int")]).unwrap();
        assert_eq!(sql, "SELECT `Shop ``ID`, count(*) AS row_count\nFROM `order`\nGROUP BY `Shop ``ID`");
    }
}
