//! What the script needs a catalog for: storage, statistics and a write's target.
//!
//! No statement of the user's that changes a table is passed on. The script builds its own from these descriptions.

use serde_json::{Value, json};

use crate::Result;
use crate::data::DataType;
use crate::engine::Session;
use crate::scenario::script::{Analyze, AnalyzeScope, Target};

pub fn columns<'a>(columns: impl Iterator<Item = &'a (String, DataType)>) -> Value {
    columns.map(|(name, data_type)| json!({"name": name, "type": data_type.to_string()})).collect()
}

fn analysis(analyze: &Analyze) -> Value {
    let (scope, columns) = match &analyze.scope {
        AnalyzeScope::Size => ("NOSCAN", &[][..]),
        AnalyzeScope::Rows => ("", &[][..]),
        AnalyzeScope::AllColumns => ("FOR ALL COLUMNS", &[][..]),
        AnalyzeScope::Columns(names) => ("FOR COLUMNS", &names[..]),
    };
    json!({"scope": scope, "columns": columns})
}

/// Adds to a table's `entry`, unless a view of one CSV file will do for it.
pub fn describe(session: &Session, name: &str, entry: &mut Value) {
    let (catalog, index) = (&session.catalog, session.catalog.index_of(name));
    let is_of_table = |analyze: &&Analyze| catalog.find(&analyze.table).is_ok_and(|found| found == index);
    let analyses: Vec<_> = session.script.analyses.iter().filter(is_of_table).map(analysis).collect();
    let (storage, statistics) = (catalog.storage(index), catalog.spec(index).and_then(|spec| spec.statistics));
    if !storage.is_default() || statistics.is_some() || !analyses.is_empty() {
        (entry["storage"], entry["statistics"], entry["analyses"]) =
            (json!(storage), json!(statistics), json!(analyses));
    }
}

pub fn write(session: &Session) -> Result<Value> {
    let Some(write) = &session.script.write else { return Ok(Value::Null) };
    Ok(match &write.target {
        Target::New(storage) => json!({"storage": storage, "columns": null}),
        Target::Existing { partition, .. } => {
            let index = session.catalog.find(&write.table)?;
            json!({
                "storage": session.catalog.storage(index),
                "columns": columns(session.catalog.schemas[index].columns.iter()),
                "static_partition": partition.iter().filter(|(_, value)| value.is_some()).collect::<Vec<_>>(),
            })
        }
    })
}
