//! The text that EXPLAIN returns.

use std::fmt::Write;

use super::{PlanNode, Run};
use crate::plan::{Logical, Planner};
use crate::scenario::script::ExplainMode;

const PHYSICAL_TITLE: &str = "== Physical Plan ==\n";
const SIZE_UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/// What an EXPLAIN prints before the physical plan.
pub struct Explained {
    mode: ExplainMode,
    logical: String,
}

impl Explained {
    pub fn new(mode: ExplainMode, analyzed: &Logical, optimized: &Logical, planner: &Planner) -> Self {
        let section = |title: &str, plan: &Logical| {
            let label = |node: &Logical| match mode {
                ExplainMode::Cost => {
                    let rows = planner.estimated_rows(node).map(|rows| format!(", rowCount={}", three_digits(rows)));
                    let size = size(planner.estimate(node).bytes);
                    format!("{}, Statistics(sizeInBytes={size}{})", node.describe(), rows.unwrap_or_default())
                }
                _ => node.describe(),
            };
            format!("== {title} Logical Plan ==\n{}\n", draw(plan, "", &|node| &node.children, &label))
        };
        let logical = match mode {
            ExplainMode::Simple | ExplainMode::Formatted => String::new(),
            ExplainMode::Cost => section("Optimized", optimized),
            ExplainMode::Extended => section("Analyzed", analyzed) + &section("Optimized", optimized),
        };
        Self { mode, logical }
    }

    pub(super) fn text(&self, plan: &PlanNode) -> String {
        let mut text = format!("{}{PHYSICAL_TITLE}", self.logical);
        if self.mode != ExplainMode::Formatted {
            let gap = |node: &PlanNode| if node.detail.starts_with('(') && node.op != "Filter" { "" } else { " " };
            let label = |node: &PlanNode| format!("{}{}{}", node.op, gap(node), node.detail);
            return text + &draw(plan, "", &|node| &node.children, &label);
        }
        let nodes = children_first(plan);
        let number = |node: &PlanNode| nodes.iter().take_while(|other| !std::ptr::eq(**other, node)).count() + 1;
        text += &draw(plan, "", &|node| &node.children, &|node| format!("{} ({})", node.op, number(node)));
        for node in &nodes {
            _ = write!(text, "\n({}) {}\nArguments: {}\n", number(node), node.op, node.detail);
        }
        text
    }
}

impl Run {
    /// The plan that an EXPLAIN returned. It has many lines, and reads best in a fixed-width font.
    pub fn explained(&self) -> Option<&str> {
        let ([column], [row]) = (&self.columns[..], &self.rows[..]) else { return None };
        row[0].as_deref().filter(|text| column.name == "plan" && text.contains(PHYSICAL_TITLE))
    }
}

fn children_first(plan: &PlanNode) -> Vec<&PlanNode> {
    plan.children.iter().flat_map(children_first).chain([plan]).collect()
}

/// `rails` is what stands before the node's children.
fn draw<T>(node: &T, rails: &str, children: &dyn Fn(&T) -> &[T], label: &dyn Fn(&T) -> String) -> String {
    let mut text = format!("{}\n", label(node).trim_end());
    for (index, child) in children(node).iter().enumerate() {
        let (branch, rail) = if index + 1 == children(node).len() { ("+- ", "   ") } else { (":- ", ":  ") };
        text.extend([rails, branch, &draw(child, &format!("{rails}{rail}"), children, label)]);
    }
    text
}

/// Spark moves to a unit at two of them.
fn size(bytes: f64) -> String {
    let unit = |power: usize| (1_u64 << (10 * power)) as f64;
    if bytes >= 2048.0 * unit(6) {
        return format!("{} B", three_digits(bytes));
    }
    let power = (1..SIZE_UNITS.len()).rfind(|&power| bytes >= 2.0 * unit(power)).unwrap_or(0);
    format!("{:.1} {}", bytes / unit(power), SIZE_UNITS[power])
}

fn three_digits(number: f64) -> String {
    if number < 1000.0 { number.to_string() } else { format!("{number:.2E}").replace('E', "E+") }
}
