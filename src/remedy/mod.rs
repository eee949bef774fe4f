//! Manual fixes. Each rewrites the user's SQL, and that SQL is what runs: none has an engine path of its own.

mod broadcast_hint;
mod layout;
mod salt_join;
mod syntax;
mod two_phase;

pub use broadcast_hint::broadcast_hint;
pub use salt_join::{has_shuffled_join, salt_join};
pub use two_phase::two_phase;

use crate::expr::Expr;

pub struct Rewrite {
    pub sql: String,
    /// The keys of the join that was salted.
    pub join_keys: Option<[Vec<Expr>; 2]>,
    /// The name of the side that is copied.
    pub copied: String,
}

/// A rewrite, or why it does not apply.
type Outcome = Result<Rewrite, String>;

/// The seed makes a retried task draw the same salts again.
fn salt_expression(salts: u32) -> String {
    format!("CAST(floor(rand(42) * {salts}) AS INT)")
}

/// `wanted`, or it with a number if one of `taken` has that name.
fn free_name<'a>(wanted: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
    names.find(|name| !taken.clone().any(|other| other.eq_ignore_ascii_case(name))).unwrap_or_default()
}
