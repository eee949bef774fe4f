//! The registry: every setting that Skewlab models, in the order that the page and the reference list them.

use std::ops::RangeInclusive;

use super::setting::{Group, Setting, bytes, choice, count, mebibytes, number, switch};
use super::{Choice, keys};
use crate::scenario::limits::{MAX_CORES, MAX_EXECUTORS};

const KB: f64 = 1024.0;
const MB: f64 = KB * KB;
const GB: f64 = KB * KB * KB;
const MAX_INT: u32 = i32::MAX as u32;
pub const MAX_PARTITIONS: u32 = 100_000;
const ANY_SIZE: RangeInclusive<i64> = i64::MIN..=i64::MAX;
/// Spark does not start with a smaller heap.
const HEAP: RangeInclusive<i64> = 450 << 20..=1 << 50;
/// In the order of [`Codec::ALL`](super::Codec::ALL).
const CODECS: &[Choice] = &[
    Choice { name: "lz4", class: "org.apache.spark.io.LZ4CompressionCodec" },
    Choice { name: "snappy", class: "org.apache.spark.io.SnappyCompressionCodec" },
    Choice { name: "zstd", class: "org.apache.spark.io.ZStdCompressionCodec" },
    Choice { name: "lzf", class: "org.apache.spark.io.LZFCompressionCodec" },
];

pub static SETTINGS: &[Setting] = &[
    switch(Group::Adaptive, keys::ADAPTIVE).label("Adaptive Query Execution").help("Plans the rest of the query again each time a stage finishes, from the sizes it measured.").default("true"),
    bytes(Group::Adaptive, keys::ADVISORY_SIZE, 1..=i64::MAX).label("Advisory partition size").help("The task size that AQE aims at when it merges small partitions and cuts up skewed ones.").default("64m").log(KB, 4.0 * GB).or_key(keys::TARGET_POST_SHUFFLE_INPUT_SIZE),
    switch(Group::Adaptive, keys::FORCE_APPLY).label("Apply to every query").help("Runs a query adaptively even if it has no exchange or subquery.").default("false"),
    switch(Group::Adaptive, keys::FINAL_STAGE_OPTIMIZATIONS).label("Adapt the last stage").help("Lets the stage that gives the result coalesce, rebalance and read locally.").default("true"),
    switch(Group::Skew, keys::SKEW_JOIN).label("Split skewed joins").help("Cuts a skewed partition of a shuffled join into several tasks, by map output.").default("true"),
    number(Group::Skew, keys::SKEW_FACTOR, 0.0..=f64::INFINITY).label("Skew factor").help("A partition is skewed only if it is larger than this many times the median partition.").default("5.0").log(1.0, 1000.0),
    bytes(Group::Skew, keys::SKEW_THRESHOLD, ANY_SIZE).label("Skew threshold").help("A partition is skewed only if it is also larger than this.").default("256m").log(KB, 64.0 * GB),
    switch(Group::Skew, keys::FORCE_SKEW_JOIN).label("Split even if it adds a shuffle").help("Splits a skewed join even when an operator above it then needs one more exchange.").default("false"),
    switch(Group::Skew, keys::REBALANCE_SKEW).label("Split in REBALANCE").help("Cuts a REBALANCE partition that is over the advisory size into several tasks.").default("true"),
    number(Group::Skew, keys::REBALANCE_SMALL_FACTOR, f64::MIN_POSITIVE..=1f64.next_down()).label("Smallest REBALANCE piece").help("A piece under this share of the advisory size joins its neighbour.").default("0.2").linear(0.05, 0.95),
    switch(Group::Coalesce, keys::COALESCE).label("Coalesce partitions").help("Lets one task read several small neighbouring partitions.").default("true"),
    switch(Group::Coalesce, keys::PARALLELISM_FIRST).label("Parallelism first").help("Lowers the target size until every core has a task. When off, the advisory size is the target.").default("true"),
    bytes(Group::Coalesce, keys::MIN_PARTITION_SIZE, 1..=i64::MAX).label("Smallest coalesced size").help("The target size never falls below this, whatever the count of cores.").default("1m").log(KB, GB),
    count(Group::Coalesce, keys::MIN_PARTITION_NUM, 1..=MAX_INT).label("Fewest coalesced tasks").help("The task count that coalescing tries to keep. The smallest coalesced size wins over it.").unset("the default parallelism, or 1 without parallelismFirst").log(1.0, 10_000.0),
    count(Group::Coalesce, keys::INITIAL_PARTITION_NUM, 1..=MAX_PARTITIONS).label("Partitions before coalescing").help("Replaces the count of shuffle partitions while AQE and coalescing are both on.").unset("the count of shuffle partitions").log(1.0, 10_000.0),
    count(Group::Coalesce, keys::MAX_REDUCERS_PER_TASK, 1..=MAX_INT).label("Most partitions in a task").help("Caps how many partitions one coalesced task reads.").default("2147483647").log(1.0, 10_000.0).new_in_4_3("2147483647"),
    bytes(Group::Join, keys::BROADCAST_THRESHOLD, ANY_SIZE).label("Broadcast threshold").help("A join side whose estimate is at most this is sent whole to every executor. -1 turns that off.").default("10m").log(KB, 8.0 * GB).off_at(-1),
    bytes(Group::Join, keys::ADAPTIVE_BROADCAST_THRESHOLD, ANY_SIZE).label("Runtime broadcast threshold").help("The same test for a finished stage, on the measured size of its rows before compression. -1 turns it off.").unset("the broadcast threshold").log(KB, 8.0 * GB).off_at(-1),
    number(Group::Join, keys::NON_EMPTY_RATIO, 0.0..=f64::INFINITY).label("Least share of filled partitions").help("A side that fills less than this share of its partitions is not broadcast in an inner join.").default("0.2").linear(0.0, 1.0),
    switch(Group::Join, keys::LOCAL_SHUFFLE_READER).label("Local shuffle reads").help("After a switch to broadcast, tasks read map output on the executor that wrote it.").default("true"),
    bytes(Group::Join, keys::LOCAL_MAP_THRESHOLD, ANY_SIZE).label("Runtime hash join threshold").help("A sort-merge join becomes a hash join if neither the advisory size nor any partition of one side is above this.").default("0").log(KB, 8.0 * GB).off_at(0),
    switch(Group::Join, keys::CONVERT_TO_HASH_JOIN).label("Switch to a hash join").help("Allows the change that the runtime hash join threshold controls.").default("true").new_in_4_3("false"),
    number(Group::Join, keys::MIN_WIDENING_FACTOR, f64::MIN_POSITIVE..=f64::INFINITY).label("Least widening factor").help("Partition sizes are multiplied by at least this before they meet the runtime hash join threshold.").default("1.0").linear(0.5, 8.0).new_in_4_3("1.0"),
    switch(Group::Join, keys::PREFER_SORT_MERGE_JOIN).label("Prefer sort-merge joins").help("When off, the planner picks a shuffled hash join if one side looks small enough.").default("true"),
    count(Group::Join, keys::SHUFFLED_HASH_JOIN_FACTOR, 1..=MAX_INT).label("Hash join size ratio").help("How many times smaller than the other side the build side of a planned hash join must look.").default("3").linear(1.0, 20.0),
    count(Group::Shuffle, keys::SHUFFLE_PARTITIONS, 1..=MAX_PARTITIONS).label("Shuffle partitions").help("How many partitions a join or an aggregate hashes its rows into.").default("200").log(1.0, 10_000.0),
    switch(Group::Shuffle, keys::SHUFFLE_COMPRESS).label("Compress shuffles").help("Compresses shuffle blocks. Coalescing and the skew test see the compressed sizes.").default("true").start_up(),
    choice(Group::Shuffle, keys::CODEC, CODECS).label("Compression codec").help("What compresses shuffle blocks and spills. zstd makes them smaller and takes more CPU time.").default("lz4").start_up(),
    bytes(Group::Shuffle, keys::LZ4_BLOCK_SIZE, 64..=32 << 20).label("LZ4 block size").help("A shuffle block is compressed in pieces of this size.").default("32k").log(KB, 1024.0 * KB).start_up(),
    count(Group::Shuffle, keys::HIGHLY_COMPRESS_ABOVE, 1..=MAX_INT).label("Average block sizes above").help("With more partitions than this, a map task reports its blocks' mean size, which can hide skew.").default("2000").log(100.0, 20_000.0).start_up(),
    bytes(Group::Shuffle, keys::ACCURATE_BLOCK_THRESHOLD, ANY_SIZE).label("Accurate block threshold").help("A block of at least this size is left out of that mean and reported on its own.").default("100m").log(KB, GB).start_up(),
    number(Group::Shuffle, keys::ACCURATE_BLOCK_SKEWED_FACTOR, f64::NEG_INFINITY..=f64::INFINITY).label("Accurate block skew factor").help("If positive, so is a block of at least this many times its map task's median. -1 turns that off.").default("-1.0").log(1.0, 100.0).off_at(-1).start_up(),
    count(Group::Shuffle, keys::MAX_ACCURATE_SKEWED_BLOCKS, 1..=MAX_INT).label("Most accurate skewed blocks").help("How many blocks of one map task the accurate block skew factor may single out.").default("100").log(1.0, 1000.0).start_up(),
    bytes(Group::Scan, keys::MAX_PARTITION_BYTES, 1..=i64::MAX).label("Largest file split").help("The most that one scan task reads. A skewed partition has at most one piece for each such task.").default("128m").log(16.0 * KB, 4.0 * GB),
    bytes(Group::Scan, keys::OPEN_COST_BYTES, 0..=i64::MAX).label("Cost of opening a file").help("Counted on top of each file's length when splits are packed. Small files are not cut finer than this.").default("4m").log(KB, GB).off_at(0),
    count(Group::Scan, keys::MIN_FILE_PARTITIONS, 1..=MAX_INT).label("Fewest scan tasks").help("Splits shrink until a scan has about this many tasks.").unset("the default parallelism").log(1.0, 10_000.0).or_key(keys::LEAF_PARALLELISM),
    count(Group::Scan, keys::MAX_FILE_PARTITIONS, 1..=MAX_INT).label("Most scan tasks").help("Splits are packed together until a scan has about this many tasks.").unset("no limit").log(1.0, 100_000.0),
    number(Group::Scan, keys::FILE_COMPRESSION_FACTOR, f64::MIN_POSITIVE..=f64::INFINITY).label("File size factor").help("The planner estimates a table as its files' size times this.").default("1.0").log(0.1, 20.0),
    count(Group::Scan, keys::MAX_RECORDS_PER_FILE, 0..=MAX_INT).label("Most rows in a file").help("A task that writes starts a new file after this many rows. 0 means no limit.").default("0").log(1000.0, 1e9).off_at(0),
    switch(Group::Scan, keys::BUCKETING).label("Use buckets").help("Reads each bucket of a bucketed table as one task, which can save a shuffle.").default("true"),
    switch(Group::Scan, keys::AUTO_BUCKETED_SCAN).label("Ignore buckets that do not help").help("Reads a bucketed table as ordinary files if no join or aggregate gains from its buckets.").default("true"),
    switch(Group::RuntimeFilter, keys::DYNAMIC_PARTITION_PRUNING).label("Dynamic partition pruning").help("A broadcast join on a partition column reads only the partitions that its filtered side has keys for.").default("true"),
    switch(Group::RuntimeFilter, keys::BLOOM_FILTER).label("Bloom filters").help("A filtered side of a shuffled join first gives its keys to the other, which drops rows before its shuffle.").default("true"),
    bytes(Group::RuntimeFilter, keys::BLOOM_FILTER_MOST_CREATION_BYTES, ANY_SIZE).label("Largest filtered side").help("A bloom filter is built only from a side whose estimate is at most this.").default("10m").log(KB, 64.0 * GB),
    bytes(Group::RuntimeFilter, keys::BLOOM_FILTER_LEAST_SCAN_BYTES, ANY_SIZE).label("Smallest scan to filter").help("A bloom filter is applied only to a side that scans at least this.").default("10g").log(KB, 1024.0 * GB),
    count(Group::RuntimeFilter, keys::BLOOM_FILTER_EXPECTED_ITEMS, 1..=MAX_INT).label("Expected keys").help("The count of keys that a bloom filter is tuned for when no row count is known.").default("1000000").log(1000.0, 1e8),
    count(Group::RuntimeFilter, keys::BLOOM_FILTER_MOST_ITEMS, 1..=MAX_INT).label("Most expected keys").help("Caps the count of keys that a bloom filter is tuned for.").default("4000000").log(1000.0, 1e8),
    count(Group::RuntimeFilter, keys::BLOOM_FILTER_BITS, 1..=MAX_INT).label("Bloom filter bits").help("A bloom filter's size when no row count is known. Too few bits let other keys through.").default("8388608").log(1000.0, 1e9),
    count(Group::RuntimeFilter, keys::BLOOM_FILTER_MOST_BITS, 1..=MAX_INT).label("Most bloom filter bits").help("Caps a bloom filter's size.").default("67108864").log(1000.0, 1e9),
    switch(Group::Planner, keys::CBO).label("Cost-based estimates").help("Estimates row counts from the statistics of analysed tables, so that a filter can make a side look small.").default("false"),
    switch(Group::Planner, keys::ANSI).label("ANSI mode").help("Makes a bad cast, an overflow or a division by zero an error. When off, they give NULL or wrap around.").default("true").in_3_5("false"),
    switch(Group::Planner, keys::EXCHANGE_REUSE).label("Reuse exchanges").help("Runs equal exchanges once.").default("true"),
    bytes(Group::Planner, keys::MAX_SINGLE_PARTITION_BYTES, ANY_SIZE).label("Largest single partition").help("Two single-partition sides are joined without a shuffle if neither's estimate is above this.").default("128m").log(KB, 8.0 * GB).in_3_5("9223372036854775807"),
    switch(Group::Planner, keys::REQUIRE_ALL_KEYS_FOR_CO_PARTITION).label("Joins need all keys").help("A join shuffles a side again unless it is already hashed on all the join's keys.").default("true"),
    switch(Group::Planner, keys::REQUIRE_ALL_KEYS_FOR_DISTRIBUTION).label("Aggregates need all keys").help("An aggregate or a window shuffles again unless its input is already hashed on all its keys.").default("false"),
    switch(Group::Planner, keys::REPLACE_HASH_WITH_SORT_AGGREGATE).label("Aggregate sorted input in order").help("Uses SortAggregate where the input is already sorted on the keys.").default("true").in_3_5("false"),
    switch(Group::Planner, keys::COMBINE_ADJACENT_AGGREGATION).label("Merge aggregate phases").help("Makes one operator of a partial and a final aggregate that have no exchange between them.").default("true").new_in_4_3("false"),
    switch(Group::Planner, keys::UNION_OUTPUT_PARTITIONING).label("Unions keep partitioning").help("A UNION ALL of inputs that are partitioned alike stays partitioned so.").default("true").new_in_4_3("false"),
    mebibytes(Group::Memory, keys::EXECUTOR_MEMORY, HEAP).label("Executor memory").help("Each executor's heap, which its running tasks share. A bare number is in MiB.").unset("the scenario's cluster").log(512.0 * MB, 256.0 * GB).start_up(),
    mebibytes(Group::Memory, keys::MEMORY_OVERHEAD, 0..=1 << 50).label("Memory overhead").help("What an executor's container may use beyond the heap before it is killed. A bare number is in MiB.").unset("the overhead factor times the heap, and at least 384m").log(128.0 * MB, 64.0 * GB).start_up(),
    number(Group::Memory, keys::MEMORY_OVERHEAD_FACTOR, f64::MIN_POSITIVE..=f64::INFINITY).label("Memory overhead factor").help("The overhead as a share of the heap, unless the overhead itself is set.").default("0.1").linear(0.05, 1.0).start_up(),
    number(Group::Memory, keys::MEMORY_FRACTION, f64::MIN_POSITIVE..=1.0).label("Memory fraction").help("The share of the heap, less 300m, that sorts, aggregates and joins may fill.").default("0.6").linear(0.1, 0.95).start_up(),
    mebibytes(Group::Memory, keys::DRIVER_MEMORY, HEAP).label("Driver memory").help("The driver's heap, where a broadcast table is built. A bare number is in MiB.").unset("the scenario's cluster").log(512.0 * MB, 256.0 * GB).start_up(),
    bytes(Group::Memory, keys::MAX_RESULT_SIZE, 0..=i64::MAX).label("Largest result").help("A job fails if its tasks send the driver more than this, as those of a broadcast do. 0 means no limit.").default("1g").log(MB, 64.0 * GB).off_at(0).start_up(),
    bytes(Group::Memory, keys::MAX_BROADCAST_SIZE, 1..=i64::MAX).label("Largest broadcast").help("A broadcast fails if its built table reaches this size.").default("8g").log(MB, 64.0 * GB).new_in_4_3("8g"),
    count(Group::Cluster, keys::EXECUTORS, 1..=MAX_EXECUTORS).label("Executors").help("How many executors run tasks.").unset("the scenario's cluster").log(1.0, 1000.0).start_up(),
    count(Group::Cluster, keys::EXECUTOR_CORES, 1..=MAX_CORES).label("Cores per executor").help("How many tasks an executor runs at once.").unset("the scenario's cluster").linear(1.0, 32.0).start_up(),
    count(Group::Cluster, keys::DEFAULT_PARALLELISM, 1..=MAX_INT).label("Default parallelism").help("The task count that file splits and coalescing try to reach.").unset("the cluster's cores").log(1.0, 10_000.0).start_up(),
];
