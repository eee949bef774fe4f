//! A hint that broadcasts one side of a join from the start.

use super::syntax::{find_select, locate, parse_select};
use crate::engine::Query;
use crate::expr::quote_identifier;
use crate::plan::{JoinExec, Side};

/// The hint, and the query with it. A side that is itself a join has no name for a hint to use.
pub fn broadcast_hint(query: &Query, join: &JoinExec, side: Side) -> Option<(String, String)> {
    let (site, factors) = locate(&query.bound.sites, join)?;
    let (own, other) = (factors[side.index()], factors[side.other().index()]);
    let name = site.factors[own].name.as_ref().filter(|name| (own > other || other == 1) && !name.contains("*/"))?;
    let hint = format!("/*+ BROADCAST({}) */", quote_identifier(name));
    let mut syntax = query.syntax.clone();
    let hints = parse_select(&format!("SELECT {hint} 1")).ok()?.0.optimizer_hints;
    find_select(&mut syntax, site.at)?.select.optimizer_hints.extend(hints);
    Some((hint, syntax.to_string()))
}
