//! The settings that the script applies.
//!
//! A scenario may come from a stranger, and some of Spark's keys load code or name hosts. So only keys that Skewlab
//! models, and whose values it has therefore checked, are passed on.

use std::collections::BTreeMap;

use crate::engine::Session;
use crate::scenario::settings::{self, FIXED, keys};

#[derive(Default)]
pub struct Sorted {
    pub start_up: BTreeMap<String, String>,
    pub session: BTreeMap<String, String>,
    pub left_out: Vec<String>,
}

pub fn sorted(session: &Session, parallelism: u32) -> Sorted {
    let mut given = session.scenario.settings.clone();
    given.extend(session.script.settings.iter().map(|set| (set.key.clone(), set.value.clone())));
    given.extend(
        [
            // Splits and coalescing aim at this, so with it Spark decides alike on any number of cores.
            (keys::DEFAULT_PARALLELISM, parallelism.to_string()),
            ("spark.sql.session.timeZone", "UTC".to_owned()),
            // Otherwise Spark would expand `${env:...}` inside the query's strings.
            ("spark.sql.variable.substitute", "false".to_owned()),
        ]
        .map(|(key, value)| (key.to_owned(), value)),
    );
    let mut sorted = Sorted::default();
    for (key, value) in given {
        let is_own = ["spark.sql.session.timeZone", "spark.sql.variable.substitute"].contains(&key.as_str());
        let setting = settings::all().iter().find(|setting| setting.key == key || setting.fallback_key == Some(&key));
        match setting {
            Some(setting) if !setting.exists_in(session.scenario.spark) => sorted.left_out.push(key),
            Some(setting) if setting.start_up => _ = sorted.start_up.insert(key, value),
            _ if is_own || setting.is_some() => _ = sorted.session.insert(key, value),
            // Skewlab accepts these only at Spark's default.
            _ if FIXED.iter().any(|fixed| fixed.key == key) => {}
            _ => sorted.left_out.push(key),
        }
    }
    sorted
}
