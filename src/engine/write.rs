//! Binds INSERT and CREATE TABLE AS: the query's columns become the table's.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::catalog::Catalog;
use crate::data::DataType;
use crate::excerpt::excerpt;
use crate::expr::{Attribute, Expr, call, cast, simplify};
use crate::names::same_name;
use crate::plan::{FileWrite, Logical, LogicalOp, Named, Repartition, RepartitionKind, Sink, SortOrder, attributes_of};
use crate::scenario::script::{Target, WriteStatement};
use crate::scenario::{Format, Storage};
use crate::sql::Bound;
use crate::{Error, Result};

/// A column of the table, and what is written to it.
struct Assignment {
    name: Rc<str>,
    value: Expr,
    is_static: bool,
}

/// Gives `bound` the table's columns.
pub fn bind(statement: &WriteStatement, bound: &mut Bound, catalog: &Catalog) -> Result<FileWrite> {
    let table = excerpt(&statement.table);
    let (storage, assignments, overwrite) = match &statement.target {
        Target::New(_) if catalog.find(&statement.table).is_ok() => {
            let message = format!("The table `{table}` exists already. Pick another name, or use INSERT.");
            return Err(Error::new("TABLE_OR_VIEW_ALREADY_EXISTS", message));
        }
        Target::New(storage) => (storage, new_columns(bound)?, false),
        Target::Existing { overwrite, partition } => {
            let index = catalog.find(&statement.table)?;
            let reads_it = |node: &&Logical| matches!(&node.op, LogicalOp::Scan { table, .. } if *table == catalog.schemas[index].name);
            if *overwrite && partition.is_empty() && bound.plan.nodes().iter().any(reads_it) {
                let message = format!("`{table}` cannot be overwritten by a query that reads it.");
                return Err(Error::new("UNSUPPORTED_OVERWRITE.TABLE", message));
            }
            (catalog.storage(index), existing_columns(bound, catalog, index, partition)?, *overwrite)
        }
    };
    let mut write = FileWrite {
        table: statement.table.as_str().into(),
        format: storage.format,
        overwrite,
        partition_columns: storage.partition_positions(assignments.iter().map(|column| &*column.name))?,
        keys: Vec::new(),
    };
    check_types(&assignments, storage.format)?;
    let mut seen = BTreeSet::new();
    let named = |Assignment { name, value, .. }: &Assignment| match value.as_column() {
        Some(column) if seen.insert(column.id) => Named::from(column),
        _ => bound.ids.name(value.clone(), name),
    };
    let list: Vec<_> = assignments.iter().map(named).collect();
    let columns = attributes_of(&list);
    let dynamic = write.partition_columns.iter().filter(|&&at| !assignments[at].is_static);
    write.keys = dynamic.map(|&at| (&columns[at]).into()).chain(bucket(storage, &assignments, &columns)?).collect();
    bound.column_names = assignments.into_iter().map(|column| column.name).collect();
    bound.plan = bound.plan.clone().project(list);
    Ok(write)
}

/// Puts the write on top of an optimized plan.
pub fn finish(plan: Logical, write: &FileWrite) -> Logical {
    without_lost_order(plan, &write.keys).then(LogicalOp::Sink(Sink::Files(write.clone()))).numbered()
}

/// The sort that a write needs undoes an ORDER BY on something else, of which only the shuffle is left.
fn without_lost_order(mut plan: Logical, keys: &[Expr]) -> Logical {
    match &plan.op {
        LogicalOp::Project(list) => {
            let keys: Vec<_> = keys.iter().map(|key| crate::plan::inline(key, list)).collect();
            return plan.map_children(|child| without_lost_order(child, &keys));
        }
        LogicalOp::Sort { order, global: true } => {
            let sorted: Vec<_> = order.iter().map(|order| order.expr.clone()).collect();
            if !sorted.starts_with(keys) && order.iter().all(|order| *order == SortOrder::ascending(order.expr.clone()))
            {
                plan.op =
                    LogicalOp::Repartition(Repartition { kind: RepartitionKind::Range, keys: sorted, count: None });
            }
        }
        _ => {}
    }
    plan
}

fn bucket(storage: &Storage, assignments: &[Assignment], columns: &[Attribute]) -> Result<Option<Expr>> {
    let Some(buckets) = &storage.buckets else { return Ok(None) };
    let positions = storage.bucket_positions(assignments.iter().map(|column| &*column.name))?;
    let hash = call("hash", positions.into_iter().map(|at| (&columns[at]).into()).collect(), false)?;
    call("pmod", vec![hash, Expr::int(buckets.count as i32)], false).map(Some)
}

fn check_types(columns: &[Assignment], format: Format) -> Result<()> {
    let is_unfit = |column: &&Assignment| match column.value.data_type() {
        DataType::Array(_) => format == Format::Csv,
        other => other == DataType::Null,
    };
    columns.iter().find(is_unfit).map_or(Ok(()), |Assignment { name, value, .. }| {
        let message =
            format!("{format} cannot hold `{}`, whose type is {}. Cast it.", excerpt(name), value.data_type());
        Err(Error::new("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", message))
    })
}

fn new_columns(bound: &Bound) -> Result<Vec<Assignment>> {
    let mut names = BTreeSet::new();
    let column = |(name, column): (&Rc<str>, &Attribute)| {
        if !names.insert(name.to_lowercase()) {
            let message =
                format!("The new table would have two columns named `{}`. Rename one with AS.", excerpt(name));
            return Err(Error::new("COLUMN_ALREADY_EXISTS", message));
        }
        Ok(Assignment { name: name.clone(), value: column.into(), is_static: false })
    };
    bound.column_names.iter().zip(&bound.plan.output()).map(column).collect()
}

/// The query's columns are matched by position, leaving out static partitions.
fn existing_columns(
    bound: &Bound,
    catalog: &Catalog,
    index: usize,
    partition: &[(String, Option<String>)],
) -> Result<Vec<Assignment>> {
    let (schema, partitioned_by) = (&catalog.schemas[index], &catalog.storage(index).partitioned_by);
    if let Some((name, _)) =
        partition.iter().find(|(name, _)| !partitioned_by.iter().any(|known| same_name(known, name)))
    {
        let message = format!("`{}` is not a partition column of `{}`.", excerpt(name), schema.name);
        return Err(Error::new("NON_PARTITION_COLUMN", message));
    }
    let fixed = |column: &str| partition.iter().find(|(name, _)| same_name(name, column))?.1.as_deref();
    let columns = || schema.order.iter().map(|&at| &schema.columns[at]);
    let wanted: Vec<_> = columns().map(|(name, _)| name.as_str()).filter(|name| fixed(name).is_none()).collect();
    let output = bound.plan.output();
    if output.len() != wanted.len() {
        let reason = if output.len() < wanted.len() { "NOT_ENOUGH_DATA_COLUMNS" } else { "TOO_MANY_DATA_COLUMNS" };
        let (count, wanted) = (output.len(), wanted.join("`, `"));
        let message = format!("The columns to fill are `{wanted}`, but the query gives {count}.");
        return Err(Error::new(&format!("INSERT_COLUMN_ARITY_MISMATCH.{reason}"), message));
    }
    let mut given = output.iter();
    let assign = |(name, to): &(String, DataType)| {
        let value = match fixed(name) {
            Some(text) => Expr::text(text),
            None => {
                given.next().map(Expr::from).filter(|value| may_store(&value.data_type(), to)).ok_or_else(|| {
                    let message = format!(
                        "The query's value for `{name}` cannot safely become a {to}. Check the order, or cast it."
                    );
                    Error::new("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", message)
                })?
            }
        };
        Ok(Assignment {
            name: name.as_str().into(),
            value: simplify(cast(value, to, true)),
            is_static: fixed(name).is_some(),
        })
    };
    columns().map(assign).collect()
}

/// Spark's ANSI store assignment policy.
fn may_store(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (DataType::Array(_), _) => from == to,
        (DataType::Null, _) | (_, DataType::String) => true,
        (DataType::Date | DataType::Timestamp, DataType::Date | DataType::Timestamp) => true,
        _ => from == to || from.is_numeric() && to.is_numeric(),
    }
}
