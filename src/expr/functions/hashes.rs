//! Hash functions.

use std::fmt::Write;

use md5::{Digest, Md5};
use xxhash_rust::xxh64::xxh64;

use crate::Result;
use crate::data::{DataType, Values, Vector};
use crate::expr::args::Args;
use crate::expr::coerce::Param::{Any, BigInt, Bytes, Int, Text};
use crate::expr::function::{Definition, Nulls, define};
use crate::expr::murmur::{SEED, hash_cell, hash_columns};

pub const FUNCTIONS: &[Definition] = &[
    define(&["hash"], &[Any], Int, murmur).at_least(1).nulls(Nulls::Handled(|_, _| false)),
    define(&["xxhash64"], &[Any], BigInt, xxhash).at_least(1).nulls(Nulls::Handled(|_, _| false)),
    define(&["crc32"], &[Bytes], BigInt, |args| args.ints(|row| crc32fast::hash(row.text(0).as_bytes()).into())),
    define(&["md5"], &[Bytes], Text, |args| {
        args.texts(|row, out| _ = write!(out, "{:032x}", u128::from_be_bytes(Md5::digest(row.text(0)).into())))
    }),
];

fn murmur(args: &Args) -> Result<Vector> {
    let hashes = hash_columns(args.columns, args.rows).into_iter().map(i64::from).collect();
    Ok(Vector::new(DataType::Int, Values::Ints(hashes), None))
}

fn xxhash(args: &Args) -> Result<Vector> {
    args.ints(|row| row.cells().fold(SEED as u64, |seed, cell| hash_cell(cell, seed, &xxh64)) as i64)
}
