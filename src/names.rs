//! How names of tables and columns are compared.

/// Spark ignores case. ASCII names, the usual ones, are compared without a copy.
pub fn same_name(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() { a.eq_ignore_ascii_case(b) } else { a.to_lowercase() == b.to_lowercase() }
}
