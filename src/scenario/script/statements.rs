//! What may stand before a query (`EXPLAIN`, `INSERT`, `CREATE TABLE AS`), and `ANALYZE TABLE`.

use super::tokens::{Cursor, Token, syntax_error};
use super::{QUERY_STARTS, is_query};
use crate::excerpt::excerpt;
use crate::scenario::{Buckets, Format, Storage, limits};
use crate::{Error, Place, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExplainMode {
    Simple,
    Formatted,
    Extended,
    Cost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WriteStatement {
    pub table: String,
    pub target: Target,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    New(Storage),
    Existing {
        overwrite: bool,
        /// The PARTITION clause. A column with a value is a static partition.
        partition: Vec<(String, Option<String>)>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Analyze {
    pub table: String,
    pub scope: AnalyzeScope,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AnalyzeScope {
    /// NOSCAN.
    Size,
    Rows,
    Columns(Vec<String>),
    AllColumns,
}

pub(super) fn explain(cursor: &mut Cursor) -> Result<Option<ExplainMode>> {
    if !cursor.skip(&["EXPLAIN"]) {
        return Ok(None);
    }
    if cursor.skip(&["CODEGEN"]) {
        return Err(Error::unsupported("`EXPLAIN CODEGEN`"));
    }
    let modes =
        [("FORMATTED", ExplainMode::Formatted), ("EXTENDED", ExplainMode::Extended), ("COST", ExplainMode::Cost)];
    Ok(Some(modes.into_iter().find(|(word, _)| cursor.skip(&[word])).map_or(ExplainMode::Simple, |(_, mode)| mode)))
}

/// Passes over the CTEs that may stand before an INSERT, and over nothing if no INSERT follows them.
pub(super) fn skip_to_insert(cursor: &mut Cursor) {
    let is_insert = |pair: &[Token]| pair[0].is("INSERT") && (pair[1].is("INTO") || pair[1].is("OVERWRITE"));
    if let Some(at) = cursor.rest.windows(2).position(is_insert).filter(|_| cursor.rest[0].is("WITH")) {
        cursor.rest = &cursor.rest[at..];
    }
}

pub(super) fn write(cursor: &mut Cursor) -> Result<Option<WriteStatement>> {
    let is_new = cursor.skip(&["CREATE", "TABLE"]);
    let overwrite = !is_new && cursor.skip(&["INSERT", "OVERWRITE"]);
    if !(is_new || overwrite || cursor.skip(&["INSERT", "INTO"])) {
        return Ok(None);
    }
    if overwrite && (cursor.skip(&["DIRECTORY"]) || cursor.skip(&["LOCAL", "DIRECTORY"])) {
        return Err(Error::unsupported("`INSERT OVERWRITE DIRECTORY`. Write CREATE TABLE … AS instead"));
    }
    cursor.skip(if is_new { &["IF", "NOT", "EXISTS"] } else { &["TABLE"] });
    let (place, table) = (cursor.place(), table_name(cursor)?);
    let target = if is_new { Target::New(storage(cursor)?) } else { insert(cursor, overwrite)? };
    Ok(Some(WriteStatement { table, target, place }))
}

pub(super) fn analyze(mut cursor: Cursor) -> Result<Analyze> {
    let (place, table) = (cursor.place(), table_name(&mut cursor)?);
    if cursor.skip(&["PARTITION"]) {
        return Err(Error::unsupported("`ANALYZE TABLE … PARTITION`"));
    }
    cursor.expect("COMPUTE")?;
    cursor.expect("STATISTICS")?;
    let scope = if cursor.skip(&["NOSCAN"]) {
        AnalyzeScope::Size
    } else if cursor.skip(&["FOR", "ALL", "COLUMNS"]) {
        AnalyzeScope::AllColumns
    } else if cursor.skip(&["FOR", "COLUMNS"]) {
        AnalyzeScope::Columns(separated(&mut cursor, column_name)?)
    } else {
        AnalyzeScope::Rows
    };
    cursor.expect_end()?;
    Ok(Analyze { table, scope, place })
}

/// As in a query, only the last part of `db.table` counts.
fn table_name(cursor: &mut Cursor) -> Result<String> {
    loop {
        let name = cursor.take("a table's name", Token::name)?;
        if !cursor.skip(&["."]) {
            return Ok(name);
        }
    }
}

fn column_name(cursor: &mut Cursor) -> Result<String> {
    cursor.take("a column's name", Token::name)
}

fn separated<T>(cursor: &mut Cursor, item: fn(&mut Cursor) -> Result<T>) -> Result<Vec<T>> {
    let mut items = vec![item(cursor)?];
    while cursor.skip(&[","]) {
        items.push(item(cursor)?);
    }
    Ok(items)
}

fn bracketed<T>(cursor: &mut Cursor, item: fn(&mut Cursor) -> Result<T>) -> Result<Vec<T>> {
    cursor.expect("(")?;
    let items = separated(cursor, item)?;
    cursor.expect(")").map(|()| items)
}

fn insert(cursor: &mut Cursor, overwrite: bool) -> Result<Target> {
    let partition = if cursor.skip(&["PARTITION"]) { bracketed(cursor, partition_value)? } else { Vec::new() };
    let refusal = |what: &str| Err(Error::unsupported(what).at(cursor.place()));
    match cursor.rest {
        [open, next, ..] if open.is("(") && !QUERY_STARTS.iter().any(|word| next.is(word)) => {
            refusal("a list of columns after INSERT. Select every column, in the table's order")
        }
        [word, ..] if ["BY", "REPLACE", "IF"].iter().any(|known| word.is(known)) => {
            refusal("INSERT with BY NAME, REPLACE WHERE or IF NOT EXISTS")
        }
        _ => Ok(Target::Existing { overwrite, partition }),
    }
}

fn partition_value(cursor: &mut Cursor) -> Result<(String, Option<String>)> {
    let name = column_name(cursor)?;
    if !cursor.skip(&["="]) {
        return Ok((name, None));
    }
    cursor.skip(&["DATE"]);
    let value = match cursor.take_until(|token| token.is(",") || token.is(")")) {
        [] => return Err(cursor.expected("a value")),
        tokens => tokens.iter().map(|token| token.string().unwrap_or_else(|| token.text.to_owned())).collect(),
    };
    Ok((name, Some(value)))
}

fn storage(cursor: &mut Cursor) -> Result<Storage> {
    let mut storage = Storage { format: Format::Parquet, ..Storage::default() };
    while !cursor.rest.is_empty() && !cursor.skip(&["AS"]) && !is_query(cursor.rest) {
        if cursor.skip(&["USING"]) || cursor.skip(&["STORED", "AS"]) {
            let (place, name) = (cursor.place(), cursor.take("a format", Token::name)?);
            let format = Format::ALL.into_iter().find(|format| name.eq_ignore_ascii_case(format.name()));
            let refusal = || Error::unsupported(format_args!("`{}`; it writes CSV, Parquet and ORC", excerpt(&name)));
            storage.format = format.ok_or_else(|| refusal().at(place))?;
        } else if cursor.skip(&["PARTITIONED", "BY"]) {
            storage.partitioned_by = bracketed(cursor, column_name)?;
        } else if cursor.skip(&["CLUSTERED", "BY"]) {
            storage.buckets = Some(buckets(cursor)?);
        } else if cursor.skip(&["COMMENT"]) || cursor.skip(&["LOCATION"]) {
            cursor.take("text in quotes", Token::string)?;
        } else {
            let clause = excerpt(cursor.rest[0].text);
            return Err(Error::unsupported(format_args!("`CREATE TABLE` with `{clause}`")).at(cursor.place()));
        }
    }
    let declares_columns = matches!(cursor.rest, [open, next, ..] if open.is("(") && !is_query(&[*next]));
    if declares_columns || cursor.rest.is_empty() {
        let what = "`CREATE TABLE` with a list of columns or without a query. Write CREATE TABLE name AS SELECT …";
        return Err(Error::unsupported(what));
    }
    Ok(storage)
}

fn buckets(cursor: &mut Cursor) -> Result<Buckets> {
    let columns = bracketed(cursor, column_name)?;
    if cursor.skip(&["SORTED"]) {
        return Err(Error::unsupported("`SORTED BY` in buckets"));
    }
    cursor.expect("INTO")?;
    let (place, count) = (cursor.place(), cursor.take("a count of buckets", |token| token.text.parse().ok())?);
    if !(1..=limits::MAX_BUCKETS).contains(&count) {
        return Err(syntax_error("A table has from 1 to 100,000 buckets.").at(place));
    }
    cursor.expect("BUCKETS").map(|()| Buckets { columns, count })
}
