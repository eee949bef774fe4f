//! A WHERE that rejects the NULLs which an outer join pads one side with makes the join inner on that side.

use crate::data::Value;
use crate::expr::{Expr, simplify};
use crate::plan::constraints::non_null_columns;
use crate::plan::{IdSet, JoinKind, Logical, LogicalOp, Side};

pub fn under(mut plan: Logical, conjuncts: &[Expr]) -> Logical {
    let LogicalOp::Join(join) = &mut plan.op else { return plan };
    let padded = Side::BOTH.map(|side| {
        join.kind.fills_with_nulls(side) && {
            let columns = plan.children[side.index()].output_ids();
            !conjuncts.iter().any(|conjunct| rejects_nulls(conjunct, &columns))
        }
    });
    if matches!(join.kind, JoinKind::LeftOuter | JoinKind::RightOuter | JoinKind::FullOuter) {
        join.kind = match padded {
            [false, false] => JoinKind::Inner,
            [false, true] => JoinKind::LeftOuter,
            [true, false] => JoinKind::RightOuter,
            [true, true] => JoinKind::FullOuter,
        };
    }
    plan
}

fn rejects_nulls(conjunct: &Expr, columns: &IdSet) -> bool {
    if !conjunct.is_deterministic() {
        return false;
    }
    if non_null_columns(conjunct).iter().any(|column| columns.contains(&column.id)) {
        return true;
    }
    let references = conjunct.references();
    let with_nulls = || conjunct.replaced(|part| part.as_column().map(|column| Expr::null(column.data_type.clone())));
    !references.is_empty()
        && references.is_subset(columns)
        && matches!(simplify(with_nulls()), Expr::Literal(Value::Null | Value::Int(0), _))
}
