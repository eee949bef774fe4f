//! The manual way to what an adaptive rule does.

use crate::decision::Decision;
use crate::report::units::{bytes, duration};
use crate::report::{ByHand, Lane};
use crate::scenario::settings::keys;

/// Spark refuses to broadcast a table of this size.
const MAX_BROADCAST_BYTES: f64 = (8_u64 << 30) as f64;

/// `seconds` is the job's time with AQE off, if it was run.
pub enum Alternative {
    /// `lane` is the lane that salts this join, with the name of the side that it copies.
    Salt {
        salts: u32,
        lane: Option<(usize, String)>,
        refusal: Option<String>,
    },
    Partitions {
        count: usize,
        seconds: Option<f64>,
    },
    Hint {
        hint: String,
        bytes: f64,
        seconds: Option<f64>,
    },
}

pub fn by_hand(alternative: &Alternative, decision: &Decision, lanes: &[Lane]) -> ByHand {
    let timed = |seconds: &Option<f64>, otherwise: String| {
        seconds.map_or(otherwise, |seconds| {
            format!("With AQE off, the job takes {} instead of {}.", duration(seconds), duration(lanes[0].seconds))
        })
    };
    match alternative {
        Alternative::Salt { salts, lane, refusal } => {
            let outcome = match (lane, refusal) {
                (Some((lane, copied)), _) => {
                    let longest = duration(lanes[*lane].run.totals.task_seconds.max);
                    format!("The longest task takes {longest}, but {copied} is shuffled {salts} times over.")
                }
                (None, Some(reason)) => reason.clone(),
                (None, None) => "Not run: the manual lane rewrites another step of the query.".to_owned(),
            };
            ByHand {
                title: format!("Salt ×{salts}"),
                code: None,
                outcome,
                lane: lane.as_ref().map(|(lane, _)| *lane as u32),
            }
        }
        Alternative::Partitions { count, seconds } => ByHand {
            title: "A fixed partition count".to_owned(),
            code: Some(format!("SET {} = {count}", keys::SHUFFLE_PARTITIONS)),
            outcome: timed(seconds, "One count then has to suit every shuffle, and every day's data.".to_owned()),
            lane: None,
        },
        Alternative::Hint { hint, bytes: size, seconds } => {
            let risk = match *size {
                _ if decision.fired() => {
                    "It skips both shuffles, but broadcasts however large the table grows.".to_owned()
                }
                MAX_BROADCAST_BYTES.. => {
                    format!("It would fail: {} is over Spark's broadcast limit of 8 GB.", bytes(*size))
                }
                _ => format!(
                    "It would send {} through the driver to every executor, if their memory allows.",
                    bytes(*size)
                ),
            };
            ByHand { title: "A hint".to_owned(), code: Some(hint.clone()), outcome: timed(seconds, risk), lane: None }
        }
    }
}
