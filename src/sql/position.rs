//! Where an expression stands in the query.

use sqlparser::ast::{self, Expr};

use super::place_of;
use crate::Place;

/// The place of the expression's first name or literal.
pub fn position(mut expr: &Expr) -> Option<Place> {
    let span = loop {
        expr = match expr {
            Expr::Identifier(name) => break name.span,
            Expr::CompoundIdentifier(parts) => break parts.first()?.span,
            Expr::Value(value) | Expr::TypedString(ast::TypedString { value, .. }) => break value.span,
            Expr::Function(function) => break function.name.0.first()?.as_ident()?.span,
            Expr::Case { case_token: token, .. } | Expr::Wildcard(token) => break token.0.span,
            Expr::Subquery(query) | Expr::Exists { subquery: query, .. } => match &*query.body {
                ast::SetExpr::Select(select) => break select.select_token.0.span,
                _ => return None,
            },
            Expr::Tuple(items) | Expr::Array(ast::Array { elem: items, .. }) => items.first()?,
            Expr::Lambda(ast::LambdaFunction { body: first, .. })
            | Expr::Interval(ast::Interval { value: first, .. })
            | Expr::BinaryOp { left: first, .. }
            | Expr::AnyOp { left: first, .. }
            | Expr::AllOp { left: first, .. }
            | Expr::CompoundFieldAccess { root: first, .. }
            | Expr::JsonAccess { value: first, .. }
            | Expr::AtTimeZone { timestamp: first, .. }
            | Expr::Nested(first)
            | Expr::IsNull(first)
            | Expr::IsNotNull(first)
            | Expr::IsTrue(first)
            | Expr::IsNotTrue(first)
            | Expr::IsFalse(first)
            | Expr::IsNotFalse(first)
            | Expr::IsUnknown(first)
            | Expr::IsNotUnknown(first)
            | Expr::IsDistinctFrom(first, _)
            | Expr::IsNotDistinctFrom(first, _) => first,
            Expr::UnaryOp { expr, .. }
            | Expr::In { expr, .. }
            | Expr::Between { expr, .. }
            | Expr::Like { expr, .. }
            | Expr::ILike { expr, .. }
            | Expr::RLike { expr, .. }
            | Expr::SimilarTo { expr, .. }
            | Expr::Cast { expr, .. }
            | Expr::Convert { expr, .. }
            | Expr::Extract { expr, .. }
            | Expr::Ceil { expr, .. }
            | Expr::Floor { expr, .. }
            | Expr::Position { expr, .. }
            | Expr::Substring { expr, .. }
            | Expr::Trim { expr, .. }
            | Expr::Overlay { expr, .. }
            | Expr::Collate { expr, .. } => expr,
            _ => return None,
        };
    };
    (span.start.line > 0).then(|| place_of(span))
}
