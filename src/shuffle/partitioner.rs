//! Which partition each row goes to.

use crate::data::Column;
use crate::data::order::{Ranks, SortKey};
use crate::exec::Batch;
use crate::expr::SparkRandom;
use crate::expr::murmur::hash_columns;
use crate::plan::{Partitioning, SortOrder};

/// Spark samples this many keys for each range partition.
const KEYS_PER_RANGE: usize = 300;

/// Each row's partition, and how many there are: a range partitioning makes fewer if it has few distinct keys.
pub fn assign(batch: &Batch, keys: &[Column], partitioning: &Partitioning) -> (Vec<u32>, usize) {
    let count = partitioning.count();
    match partitioning {
        Partitioning::Single => (vec![0; batch.rows], 1),
        Partitioning::Hash(..) => (by_hash(keys, batch.rows, count as u32), count),
        Partitioning::Range(order, _) => by_range(batch, keys, order, count),
        Partitioning::RoundRobin(_) => {
            let start = |task: usize| SparkRandom::new(task as i64).next_int(count as i32) as u32;
            let mut last: Vec<u32> = (0..batch.tasks.count.max(1)).map(start).collect();
            let next = |&task: &u32| {
                last[task as usize] = (last[task as usize] + 1) % count as u32;
                last[task as usize]
            };
            (batch.tasks.of_row.as_slice().iter().map(next).collect(), count)
        }
    }
}

fn by_hash(keys: &[Column], rows: usize, count: u32) -> Vec<u32> {
    // The remainder of the signed hash, by multiplication: a division per row would cost more than the hash.
    let reciprocal = 1.0 / f64::from(count);
    let partition = move |hash: i32| {
        let remainder = hash.wrapping_sub(((f64::from(hash) * reciprocal) as i32).wrapping_mul(count as i32));
        let remainder = if remainder < 0 { remainder + count as i32 } else { remainder } as u32;
        if remainder >= count { remainder - count } else { remainder }
    };
    let partitions = |keys: &[Column], rows| hash_columns(keys, rows).into_iter().map(partition).collect();
    match keys {
        [key] if key.dictionary.len() < rows => {
            let entries = Column { dictionary: key.dictionary.clone(), ids: None };
            key.per_row(partitions(&[entries], key.dictionary.len()), 42 % count)
        }
        _ => partitions(keys, rows),
    }
}

/// Spark draws its keys at random with a seed that changes from run to run; evenly spaced ones stand in for them.
fn by_range(batch: &Batch, keys: &[Column], order: &[SortOrder], count: usize) -> (Vec<u32>, usize) {
    let keys: Vec<SortKey> = keys.iter().zip(order).map(|(column, order)| order.key(column.clone())).collect();
    let ranks = Ranks::of(&keys, batch.rows).of_row;
    let stride = (batch.rows / (KEYS_PER_RANGE * count).min(3_000_000)).max(1);
    let mut drawn: Vec<_> = (0..batch.rows).step_by(stride).map(|row| (ranks[row], batch.weight(row))).collect();
    drawn.sort_by_key(|(rank, _)| *rank);
    let count = count.min(drawn.len());
    let step = drawn.iter().map(|(_, weight)| weight).sum::<f64>() / count as f64;
    let (mut bounds, mut seen) = (Vec::new(), 0.0);
    for (rank, weight) in drawn {
        seen += weight;
        if bounds.len() + 1 < count
            && seen >= step * (bounds.len() + 1) as f64
            && bounds.last().is_none_or(|&last| last < rank)
        {
            bounds.push(rank);
        }
    }
    (ranks.iter().map(|rank| bounds.partition_point(|bound| bound < rank) as u32).collect(), bounds.len() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{DataType, Vector};

    #[test]
    fn the_remainder_is_that_of_the_signed_hash() {
        let key = [Column::from(Vector::of_ints(DataType::BigInt, (0..20_000).collect()))];
        for count in [1, 2, 3, 49, 200, 2001, 100_000] {
            let expected: Vec<_> =
                hash_columns(&key, 20_000).iter().map(|hash| hash.rem_euclid(count) as u32).collect();
            assert_eq!(by_hash(&key, 20_000, count as u32), expected);
        }
    }
}
