//! Finds the place in a query's syntax that a remedy changes.

use sqlparser::ast;
use sqlparser::tokenizer::Location;

use crate::expr::Expr;
use crate::plan::{IdSet, JoinExec};
use crate::sql::{SelectSite, parse_query};

pub const OUT_OF_REACH: &str = "It is inside a view or a subquery of an expression, which Skewlab does not rewrite.";

/// A SELECT, and the ORDER BY that belongs to it.
pub struct Target<'a> {
    pub select: &'a mut ast::Select,
    pub order_by: Option<&'a mut Option<ast::OrderBy>>,
}

/// The SELECT whose keyword stands `at`.
pub fn find_select(query: &mut ast::Query, at: Location) -> Option<Target<'_>> {
    let ast::Query { with, body, order_by, .. } = query;
    let in_definitions =
        with.iter_mut().flat_map(|with| &mut with.cte_tables).find_map(|cte| find_select(&mut cte.query, at));
    in_definitions.or_else(|| in_body(body, Some(order_by), at))
}

fn in_body<'a>(
    body: &'a mut ast::SetExpr,
    order_by: Option<&'a mut Option<ast::OrderBy>>,
    at: Location,
) -> Option<Target<'a>> {
    match body {
        ast::SetExpr::Select(select) => {
            if select.select_token.0.span.start == at {
                return Some(Target { select, order_by });
            }
            select.from.iter_mut().flat_map(factors).find_map(|factor| match factor {
                ast::TableFactor::Derived { subquery, .. } => find_select(subquery, at),
                _ => None,
            })
        }
        ast::SetExpr::Query(query) => find_select(query, at),
        ast::SetExpr::SetOperation { left, right, .. } => in_body(left, None, at).or_else(|| in_body(right, None, at)),
        _ => None,
    }
}

pub fn factors(from: &mut ast::TableWithJoins) -> impl Iterator<Item = &mut ast::TableFactor> {
    [&mut from.relation].into_iter().chain(from.joins.iter_mut().map(|join| &mut join.relation))
}

/// Parses generated SQL that is one SELECT.
pub fn parse_select(sql: &str) -> Result<(ast::Select, Option<ast::OrderBy>), String> {
    let query = parse_query(sql).map_err(|error| format!("The rewritten query cannot be read. {}", error.message))?;
    match *query.body {
        ast::SetExpr::Select(select) => Ok((*select, query.order_by)),
        _ => Err(OUT_OF_REACH.to_owned()),
    }
}

/// The SELECT in which `join` is written, and for each side the factor of its FROM that supplies a key.
pub fn locate<'a>(sites: &'a [SelectSite], join: &JoinExec) -> Option<(&'a SelectSite, [usize; 2])> {
    let keys: [IdSet; 2] = join.keys.keys.each_ref().map(|keys| keys.iter().flat_map(Expr::references).collect());
    sites.iter().find_map(|site| {
        let [left, right] =
            keys.each_ref().map(|keys| site.factors.iter().position(|factor| !factor.columns.is_disjoint(keys)));
        Some((site, [left?, right?])).filter(|_| left != right)
    })
}
