//! Tables in memory: typed columns, and the generator and CSV reader that fill them.

mod column;
pub mod csv;
mod row_ids;
pub mod text;
mod types;
mod vector;

pub use column::Column;
pub use row_ids::{NO_ROW, RowIds, Taker};
pub use types::{DataType, Value};
pub use vector::{Lists, Texts, Values, Vector};
