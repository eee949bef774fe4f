//! The parts of a plan that meet files: what a scan can leave unread, and what a write produces.

use std::rc::Rc;

use super::{Distribution, IdSet, Physical, PhysicalOp, RuntimeFilter, ids_of};
use crate::data::Value;
use crate::expr::{Attribute, Comparison, Expr};
use crate::scenario::{Format, Settings};
use crate::storage::Layout;

#[derive(Clone, Debug, Default)]
pub struct FileScan {
    pub format: Format,
    pub partition_columns: Vec<Attribute>,
    /// The scan applies these itself.
    pub partition_filters: Vec<Expr>,
    pub dynamic_filters: Vec<RuntimeFilter>,
    /// The reader may use these to skip rows. A Filter still applies them.
    pub pushed_filters: Vec<Expr>,
    pub buckets: Option<BucketScan>,
}

#[derive(Clone, Debug)]
pub struct BucketScan {
    pub columns: Vec<Attribute>,
    pub count: usize,
    /// Why buckets are read as ordinary files, in Spark's words. Otherwise each is one task.
    pub disabled: Option<&'static str>,
}

/// The top of a plan whose rows do not go to the driver.
#[derive(Clone, Debug, PartialEq)]
pub enum Sink {
    Files(FileWrite),
    /// Its input's one column goes into a filter of this many bits.
    BloomFilter {
        bits: f64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct FileWrite {
    pub table: Rc<str>,
    pub format: Format,
    pub overwrite: bool,
    /// The positions of the columns that become folder names and are not stored.
    pub partition_columns: Vec<usize>,
    /// A task opens a file for each value of these: the dynamic partition columns, then the bucket.
    pub keys: Vec<Expr>,
}

impl FileScan {
    /// `columns` are all the table's.
    pub fn new(layout: &Layout, columns: &[Attribute], settings: &Settings) -> Self {
        let at = |positions: &[usize]| positions.iter().map(|&at| columns[at].clone()).collect();
        let disabled = (!settings.bucketing).then_some("disabled by configuration");
        Self {
            format: layout.format,
            partition_columns: at(&layout.partition_columns),
            buckets: layout.bucket_count().map(|count| BucketScan {
                columns: at(&layout.bucket_columns),
                count,
                disabled,
            }),
            ..Self::default()
        }
    }

    /// Takes what it can of `condition`, and returns what is left for a Filter.
    pub fn push(&mut self, condition: &Expr) -> Option<Expr> {
        let partition_ids = ids_of(&self.partition_columns);
        let is_on_partitions = |part: &Expr| part.is_deterministic() && reads_only(part, &partition_ids);
        let (own, rest): (Vec<_>, Vec<_>) = condition.clone().into_conjuncts().into_iter().partition(is_on_partitions);
        let following = rest.iter().filter_map(|part| implied(part, &is_on_partitions));
        self.partition_filters = own.into_iter().chain(following).collect();
        let is_pushed = |part: &Expr| part.references().is_disjoint(&partition_ids) && is_pushable(part);
        self.pushed_filters = rest.iter().filter_map(|part| implied(part, &is_pushed)).collect();
        Expr::all_of(rest)
    }

    /// The columns and the count of a scan in which each bucket is a task.
    pub fn bucketing(&self) -> Option<&BucketScan> {
        self.buckets.as_ref().filter(|buckets| buckets.disabled.is_none())
    }
}

fn reads_only(expr: &Expr, columns: &IdSet) -> bool {
    let references = expr.references();
    !references.is_empty() && references.is_subset(columns)
}

/// A condition that follows from `expr` and is made of `usable` parts only.
fn implied(expr: &Expr, usable: &dyn Fn(&Expr) -> bool) -> Option<Expr> {
    match expr {
        Expr::And(left, right) => Expr::all_of([left, right].into_iter().filter_map(|side| implied(side, usable))),
        Expr::Or(left, right) => Some(Expr::Or(implied(left, usable)?.into(), implied(right, usable)?.into())),
        _ => usable(expr).then(|| expr.clone()),
    }
}

/// A column compared with a constant, written with the column first.
pub fn column_test(expr: &Expr) -> Option<(&Attribute, Comparison, &Expr)> {
    let Expr::Compare(op, left, right) = expr else { return None };
    match (&**left, &**right) {
        (Expr::Column(column), value @ Expr::Literal(..)) => Some((column, *op, value)),
        (value @ Expr::Literal(..), Expr::Column(column)) => Some((column, op.mirrored(), value)),
        _ => None,
    }
}

/// A column tested for a prefix, a suffix or a part: Spark's name for the test, the column and the text.
pub fn text_test(expr: &Expr) -> Option<(&'static str, &Attribute, &str)> {
    let Expr::Call { function, args, .. } = expr else { return None };
    let [Expr::Column(column), Expr::Literal(Value::Text(text), _)] = &args[..] else { return None };
    let name = match function.name() {
        "startswith" => "StringStartsWith",
        "endswith" => "StringEndsWith",
        "contains" => "StringContains",
        _ => return None,
    };
    Some((name, column, text))
}

fn is_pushable(expr: &Expr) -> bool {
    match expr {
        Expr::And(..) | Expr::Or(..) | Expr::Not(_) => expr.children().into_iter().all(is_pushable),
        Expr::IsNull(input) | Expr::IsNotNull(input) => input.as_column().is_some(),
        Expr::In(input, list) => {
            input.as_column().is_some() && list.iter().all(|item| matches!(item, Expr::Literal(..)))
        }
        _ => column_test(expr).is_some() || text_test(expr).is_some(),
    }
}

/// Buckets limit a scan to one task each, so Spark reads them as ordinary files unless that saves a shuffle.
pub fn disable_unused_buckets(plan: &mut Physical, settings: &Settings) {
    fn visit(plan: &mut Physical, is_wanted: bool, is_shuffled: bool, is_direct: bool) {
        let wants = |index| matches!(plan.requirement(index).0, Distribution::Clustered(_) | Distribution::Single);
        let wants = (0..plan.children.len()).any(wants);
        let (is_wanted, is_shuffled, is_direct) = match &mut plan.op {
            _ if wants => (true, false, true),
            PhysicalOp::Exchange(_) | PhysicalOp::Broadcast => (is_wanted, true, is_direct),
            PhysicalOp::Scan { files, .. } if !is_wanted || is_shuffled && is_direct => {
                files
                    .buckets
                    .iter_mut()
                    .for_each(|buckets| _ = buckets.disabled.get_or_insert("disabled by query planner"));
                return;
            }
            PhysicalOp::Sort { .. }
            | PhysicalOp::Project(_)
            | PhysicalOp::Filter(_)
            | PhysicalOp::RuntimeFilter(_)
            | PhysicalOp::Aggregate(_) => (is_wanted, is_shuffled, is_direct),
            _ => (is_wanted, is_shuffled, false),
        };
        plan.children.iter_mut().for_each(|child| visit(child, is_wanted, is_shuffled, is_direct));
    }
    if settings.auto_bucketed_scan {
        visit(plan, false, false, true);
    }
}
