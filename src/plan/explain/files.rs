//! Scans, writes and runtime filters as text.

use super::{Printer, joined};
use crate::data::text::format_value;
use crate::expr::{Comparison, Expr, Style};
use crate::plan::files::text_test;
use crate::plan::{FileScan, RuntimeFilter, Sink, column_test};

/// A filter as Spark hands it to a file reader.
fn pushed(filter: &Expr) -> String {
    let plain = |expr: &Expr| match expr {
        Expr::Literal(value, data_type) => format_value(value, data_type).unwrap_or_else(|| "null".to_owned()),
        _ => expr.print(Style::Plan, &|column| column.name.to_string()),
    };
    match (filter, column_test(filter), text_test(filter)) {
        (_, Some((column, op, value)), _) => {
            let name = match op {
                Comparison::Equal => "EqualTo",
                Comparison::NullSafeEqual => "EqualNullSafe",
                Comparison::Less => "LessThan",
                Comparison::LessOrEqual => "LessThanOrEqual",
                Comparison::Greater => "GreaterThan",
                Comparison::GreaterOrEqual => "GreaterThanOrEqual",
            };
            format!("{name}({},{})", column.name, plain(value))
        }
        (_, _, Some((name, column, text))) => format!("{name}({},{text})", column.name),
        (Expr::And(left, right), ..) => format!("And({},{})", pushed(left), pushed(right)),
        (Expr::Or(left, right), ..) => format!("Or({},{})", pushed(left), pushed(right)),
        (Expr::Not(input), ..) => format!("Not({})", pushed(input)),
        (Expr::IsNull(input), ..) => format!("IsNull({})", plain(input)),
        (Expr::IsNotNull(input), ..) => format!("IsNotNull({})", plain(input)),
        (Expr::In(input, list), ..) => {
            format!("In({}, [{}])", plain(input), list.iter().map(plain).collect::<Vec<_>>().join(","))
        }
        _ => plain(filter),
    }
}

impl Printer<'_> {
    pub(super) fn file_scan(&self, scan: &FileScan) -> String {
        let dynamic = scan.dynamic_filters.iter().map(|filter| self.runtime_filter(filter));
        let on_partitions =
            joined(scan.partition_filters.iter().map(|filter| self.expr(filter)).chain(dynamic), |text| text);
        let bucketed = scan.buckets.as_ref().map_or(String::new(), |buckets| match buckets.disabled {
            Some(reason) => format!("Bucketed: false ({reason}), "),
            None => "Bucketed: true, ".to_owned(),
        });
        format!(
            "{bucketed}PartitionFilters: [{on_partitions}], PushedFilters: [{}]",
            joined(&scan.pushed_filters, pushed)
        )
    }

    /// The parts of a scan that change what its tasks read.
    pub(super) fn file_scan_identity(&self, scan: &FileScan) -> String {
        let skips = scan.format != crate::scenario::Format::Csv || scan.buckets.is_some();
        let filters = scan.partition_filters.iter().chain(scan.pushed_filters.iter().filter(|_| skips));
        let dynamic = scan.dynamic_filters.iter().map(|filter| self.runtime_filter_identity(filter));
        let mut parts: Vec<_> = filters.map(|filter| self.expr(filter)).chain(dynamic).collect();
        parts.sort();
        format!("{parts:?} {}", scan.bucketing().is_some())
    }

    pub(super) fn runtime_filter(&self, filter: &RuntimeFilter) -> String {
        let (key, number) = (self.expr(&filter.key), filter.number);
        match filter.false_positive_rate {
            Some(_) => format!("might_contain(Subquery subquery#{number}, xxhash64({key}, 42))"),
            None => format!("dynamicpruningexpression({key} IN dynamicpruning#{number})"),
        }
    }

    pub(super) fn runtime_filter_identity(&self, filter: &RuntimeFilter) -> String {
        format!("{} {} {:?}", self.expr(&filter.key), filter.fingerprint, filter.false_positive_rate)
    }

    pub(super) fn sink(&self, sink: &Sink, input: &[crate::expr::Attribute]) -> String {
        match sink {
            Sink::Files(write) => {
                let partitions = joined(&write.partition_columns, |&at| (self.column)(&input[at]));
                let mode = if write.overwrite { "Overwrite" } else { "Append" };
                format!("{}, [{partitions}], {}, {mode}, [{}]", write.table, write.format, self.exprs(&write.keys))
            }
            Sink::BloomFilter { bits } => {
                format!("(keys=[], functions=[bloom_filter_agg(xxhash64({}, 42), {bits})])", (self.column)(&input[0]))
            }
        }
    }
}
