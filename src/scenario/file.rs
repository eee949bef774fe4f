//! A scenario as a file: indented JSON that names its format and version.

use serde::{Deserialize, Serialize};

use super::{Scenario, limits};
use crate::{Error, Place, Result};

const FORMAT: &str = "skewlab-scenario";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: String,
    version: u32,
    scenario: Scenario,
}

/// Read on its own first, so that a newer file is reported as that and not by its first unknown field.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    format: String,
    version: u32,
}

pub fn to_text(scenario: &Scenario) -> String {
    let file = File { format: FORMAT.to_owned(), version: VERSION, scenario: scenario.clone() };
    serde_json::to_string_pretty(&file).expect("a scenario has only string keys") + "\n"
}

/// `name` is for messages. Values out of range are left to [`Scenario::validate`], so that they can be corrected.
pub fn from_text(name: &str, text: &str) -> Result<Scenario> {
    let place = |line| Place::File { name: name.to_owned(), line };
    let invalid = |message: String, line| Error::new("INVALID_SCENARIO_FILE", message).at(place(line));
    let malformed =
        |error: serde_json::Error| invalid(format!("Cannot read the scenario: {error}."), Some(error.line() as u64));
    limits::at_most("Too many bytes for a scenario file", text.len(), limits::MAX_SCENARIO_BYTES)
        .map_err(|error| error.at(place(None)))?;
    let json = text.trim_start_matches('\u{feff}').as_bytes();
    let heading: Heading = serde_json::from_slice(json).map_err(malformed)?;
    if heading.format != FORMAT || heading.version == 0 {
        let message =
            format!(r#"This is not a scenario file, which has "format": "{FORMAT}" and "version": {VERSION}."#);
        return Err(invalid(message, None));
    }
    if heading.version > VERSION {
        let message =
            format!("A newer Skewlab saved this file, as version {}. Update Skewlab to open it.", heading.version);
        return Err(invalid(message, None));
    }
    Ok(serde_json::from_slice::<File>(json).map_err(malformed)?.scenario)
}
