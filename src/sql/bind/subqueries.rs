//! Subqueries in expressions. IN, EXISTS and correlated scalar ones become joins; other scalar ones run first.

use sqlparser::ast;

use super::scope::{ExprBinder, Relation};
use crate::data::{DataType, Value};
use crate::expr::{Attribute, Comparison, Expr, compare, simplify};
use crate::plan::{
    AggregateFunction, IdSet, Join, JoinHint, JoinKind, Logical, LogicalOp, Named, inline, nullable, pass_through,
};
use crate::{Error, Result};

pub struct Subquery {
    plan: Logical,
    /// Existence for IN and EXISTS, until the filter around them allows better; left outer for a scalar.
    kind: JoinKind,
    hint: Option<JoinHint>,
    pub condition: Vec<Expr>,
    /// The columns that it adds.
    columns: IdSet,
}

impl Subquery {
    pub fn add_column(self, plan: Logical) -> Logical {
        let join = Join {
            kind: self.kind,
            condition: Expr::all_of(self.condition),
            hints: [None, self.hint],
            from_subquery: true,
        };
        Logical::new(LogicalOp::Join(join), vec![plan, self.plan])
    }
}

/// Filters `plan`, taking from `subqueries` those that the predicate reads.
pub fn filter(plan: Logical, predicate: Expr, subqueries: &mut Vec<Subquery>) -> Logical {
    let (output, read) = (plan.output(), predicate.references());
    let mut conjuncts = predicate.into_conjuncts();
    let (mut tests, mut plan) = (Vec::new(), plan);
    for mut subquery in subqueries.extract_if(.., |subquery| !subquery.columns.is_disjoint(&read)) {
        if let JoinKind::Existence(exists) = &subquery.kind {
            let forms =
                [(Expr::from(exists), JoinKind::LeftSemi), (Expr::Not(Box::new(exists.into())), JoinKind::LeftAnti)];
            if let Some((form, kind)) = forms.into_iter().find(|(form, _)| conjuncts.contains(form)) {
                conjuncts.retain(|conjunct| *conjunct != form);
                subquery.kind = kind;
                tests.push(subquery);
                continue;
            }
        }
        plan = subquery.add_column(plan);
    }
    tests.into_iter().fold(plan.filter(conjuncts), |plan, test| test.add_column(plan)).project(pass_through(&output))
}

fn unsupported_correlation() -> Error {
    Error::unsupported(
        "a subquery that reads the outer query other than in its WHERE, or from below a limit, union or window",
    )
}

/// Lifts the conjuncts that read `outer` out of `plan` into `lifted`, and makes it output what they read of it.
fn decorrelate(mut plan: Logical, outer: &IdSet, lifted: &mut Vec<Expr>) -> Result<Logical> {
    if plan.nodes().iter().all(|node| node.op.references().is_disjoint(outer)) {
        return Ok(plan);
    }
    let first = lifted.len();
    let children = std::mem::take(&mut plan.children).into_iter().map(|child| decorrelate(child, outer, lifted));
    plan.children = children.collect::<Result<_>>()?;
    let mut inner: Vec<Attribute> = Vec::new();
    for conjunct in &lifted[first..] {
        conjunct.for_each_column(&mut |column| inner.extend((!outer.contains(&column.id)).then(|| column.clone())));
    }
    let expose = |list: &mut Vec<Named>| {
        for column in &inner {
            if !list.iter().any(|named| named.attribute == *column) {
                list.push(column.into());
            }
        }
    };
    let is_key_match = |conjunct: &Expr| match conjunct {
        Expr::Compare(Comparison::Equal, a, b) => {
            [(a, b), (b, a)].iter().any(|(key, value)| key.as_column().is_some() && value.references().is_subset(outer))
        }
        _ => conjunct.references().is_subset(outer),
    };
    let reads_outer = !plan.op.references().is_disjoint(outer);
    match &mut plan.op {
        LogicalOp::Filter(condition) => {
            let (own, correlated): (Vec<_>, Vec<_>) = condition
                .clone()
                .into_conjuncts()
                .into_iter()
                .partition(|conjunct| conjunct.references().is_disjoint(outer));
            lifted.extend(correlated);
            return Ok(plan.into_child().filter(own));
        }
        _ if reads_outer => return Err(unsupported_correlation()),
        LogicalOp::Project(list) => expose(list),
        LogicalOp::Aggregate(aggregate) if lifted[first..].iter().all(is_key_match) => {
            expose(&mut aggregate.results);
            let new_keys: Vec<_> = inner.iter().filter(|column| !aggregate.keys.contains(column)).cloned().collect();
            aggregate.keys.extend(new_keys);
        }
        LogicalOp::Join(join) if join.kind.is_inner() => {}
        LogicalOp::Sort { .. } => return Ok(plan.into_child()),
        _ => return Err(unsupported_correlation()),
    }
    Ok(plan)
}

/// For a keyless aggregate under projections, what `column` is when no row matches.
fn value_over_no_rows(plan: &Logical, column: &Expr) -> Option<Expr> {
    match &plan.op {
        LogicalOp::Project(list) => value_over_no_rows(plan.child(), &inline(column, list)),
        LogicalOp::Aggregate(aggregate) if aggregate.keys.is_empty() => Some(simplify(column.replaced(|part| {
            let call = aggregate.calls.iter().find(|call| Some(&call.output) == part.as_column())?;
            let value = match call.function {
                AggregateFunction::Count => Value::Int(0),
                AggregateFunction::Collect { .. } => Value::List([].into()),
                _ => Value::Null,
            };
            Some(Expr::Literal(value, call.output.data_type.clone()))
        }))),
        _ => None,
    }
}

impl ExprBinder<'_, '_> {
    /// The subquery as written, and the ids of the outer columns that it may read.
    fn subquery(&mut self, query: &ast::Query) -> Result<(Relation, IdSet)> {
        self.binder.count_relation()?;
        let around = std::mem::replace(&mut self.binder.outer, self.clause.columns.to_vec());
        let relation = self.binder.query(query);
        self.binder.outer = around;
        Ok((relation?, self.clause.columns.iter().map(|column| column.attribute.id).collect()))
    }

    fn test(&mut self, (relation, outer): (Relation, IdSet), mut condition: Vec<Expr>, negated: bool) -> Result<Expr> {
        let is_keyless =
            |node: &&Logical| matches!(&node.op, LogicalOp::Aggregate(aggregate) if aggregate.keys.is_empty());
        let keyless_before = relation.plan.nodes().into_iter().filter(is_keyless).count();
        let plan = decorrelate(relation.plan, &outer, &mut condition)?;
        // Grouping by the correlated keys would lose the one row that such an aggregate returns for no input.
        super::refuse(
            plan.nodes().into_iter().filter(is_keyless).count() < keyless_before,
            "a correlated aggregate in IN or EXISTS",
        )?;
        let exists = self.binder.ids.attribute("exists", DataType::Boolean, false);
        let (column, columns) = (Expr::from(&exists), [exists.id].into());
        self.found.subqueries.push(Subquery {
            plan,
            kind: JoinKind::Existence(exists),
            hint: relation.hint,
            condition,
            columns,
        });
        Ok(if negated { Expr::Not(column.into()) } else { column })
    }

    pub(super) fn exists(&mut self, query: &ast::Query, negated: bool) -> Result<Expr> {
        let subquery = self.subquery(query)?;
        self.test(subquery, Vec::new(), negated)
    }

    pub(super) fn in_subquery(&mut self, values: &ast::Expr, query: &ast::Query, negated: bool) -> Result<Expr> {
        let values = if let ast::Expr::Tuple(values) = values { &values[..] } else { std::slice::from_ref(values) };
        let subquery = self.subquery(query)?;
        let columns = &subquery.0.columns;
        if columns.len() != values.len() {
            let message = format!("IN compares {} values with a subquery of {} columns.", values.len(), columns.len());
            return Err(Error::new("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", message));
        }
        let mut condition = Vec::new();
        for (value, column) in values.iter().zip(columns) {
            let value = self.binder.expr(value, self.clause, self.found)?;
            let equal = compare(Comparison::Equal, value, (&column.attribute).into(), self.binder.ansi)?;
            // NOT IN is true only where every comparison is false, so an unknown one counts as a match.
            condition.push(if negated {
                Expr::Or(equal.clone().into(), Expr::IsNull(equal.into()).into())
            } else {
                equal
            });
        }
        self.test(subquery, condition, negated)
    }

    pub(super) fn scalar_subquery(&mut self, query: &ast::Query) -> Result<Expr> {
        let (Relation { plan, columns, hint }, outer) = self.subquery(query)?;
        let [column] = &columns[..] else {
            let class = "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN";
            return Err(Error::new(class, format!("A scalar subquery returns one column, not {}.", columns.len())));
        };
        let value = Attribute { name: "scalarsubquery()".into(), ..nullable(&column.attribute) };
        let unmatched = value_over_no_rows(&plan, &(&value).into());
        let mut condition = Vec::new();
        let mut plan = decorrelate(plan, &outer, &mut condition)?;
        if condition.is_empty() {
            let value = self.binder.ids.attribute(&value.name, value.data_type, true);
            self.binder.scalars.push((value.clone(), plan));
            return Ok((&value).into());
        }
        let unmatched =
            unmatched.ok_or_else(|| Error::unsupported("a correlated scalar subquery that is not one aggregate"))?;
        let mut result = Expr::from(&value);
        if !matches!(unmatched, Expr::Literal(Value::Null, _)) {
            let matched = self.binder.ids.name(Expr::boolean(true), "alwaysTrue");
            let is_unmatched = Expr::IsNull(Expr::from(&nullable(&matched.attribute)).into());
            result = Expr::Case { branches: vec![(is_unmatched, unmatched)], otherwise: result.into() };
            let list = [pass_through(&plan.output()), vec![matched]].concat();
            plan = plan.project(list);
        }
        self.found.subqueries.push(Subquery {
            columns: plan.output_ids(),
            plan,
            kind: JoinKind::LeftOuter,
            hint,
            condition,
        });
        Ok(result)
    }
}
