//! The keys of the settings that Skewlab models, each named after its field of [`Settings`](super::Settings).

pub const ADAPTIVE: &str = "spark.sql.adaptive.enabled";
pub const ADVISORY_SIZE: &str = "spark.sql.adaptive.advisoryPartitionSizeInBytes";
pub const FORCE_APPLY: &str = "spark.sql.adaptive.forceApply";
pub const FINAL_STAGE_OPTIMIZATIONS: &str = "spark.sql.adaptive.applyFinalStageShuffleOptimizations";
pub const SKEW_JOIN: &str = "spark.sql.adaptive.skewJoin.enabled";
pub const SKEW_FACTOR: &str = "spark.sql.adaptive.skewJoin.skewedPartitionFactor";
pub const SKEW_THRESHOLD: &str = "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes";
pub const FORCE_SKEW_JOIN: &str = "spark.sql.adaptive.forceOptimizeSkewedJoin";
pub const REBALANCE_SKEW: &str = "spark.sql.adaptive.optimizeSkewsInRebalancePartitions.enabled";
pub const REBALANCE_SMALL_FACTOR: &str = "spark.sql.adaptive.rebalancePartitionsSmallPartitionFactor";
pub const COALESCE: &str = "spark.sql.adaptive.coalescePartitions.enabled";
pub const PARALLELISM_FIRST: &str = "spark.sql.adaptive.coalescePartitions.parallelismFirst";
pub const MIN_PARTITION_SIZE: &str = "spark.sql.adaptive.coalescePartitions.minPartitionSize";
pub const MIN_PARTITION_NUM: &str = "spark.sql.adaptive.coalescePartitions.minPartitionNum";
pub const INITIAL_PARTITION_NUM: &str = "spark.sql.adaptive.coalescePartitions.initialPartitionNum";
pub const MAX_REDUCERS_PER_TASK: &str = "spark.sql.adaptive.coalescePartitions.maxReducerPartitionsPerTask";
pub const BROADCAST_THRESHOLD: &str = "spark.sql.autoBroadcastJoinThreshold";
pub const ADAPTIVE_BROADCAST_THRESHOLD: &str = "spark.sql.adaptive.autoBroadcastJoinThreshold";
pub const NON_EMPTY_RATIO: &str = "spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin";
pub const LOCAL_SHUFFLE_READER: &str = "spark.sql.adaptive.localShuffleReader.enabled";
pub const LOCAL_MAP_THRESHOLD: &str = "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold";
pub const CONVERT_TO_HASH_JOIN: &str = "spark.sql.adaptive.convertSortMergeJoinToShuffledHashJoin.enabled";
pub const MIN_WIDENING_FACTOR: &str = "spark.sql.adaptive.convertSortMergeJoinToShuffledHashJoin.minWideningFactor";
pub const PREFER_SORT_MERGE_JOIN: &str = "spark.sql.join.preferSortMergeJoin";
pub const SHUFFLED_HASH_JOIN_FACTOR: &str = "spark.sql.shuffledHashJoinFactor";
pub const SHUFFLE_PARTITIONS: &str = "spark.sql.shuffle.partitions";
pub const SHUFFLE_COMPRESS: &str = "spark.shuffle.compress";
pub const LZ4_BLOCK_SIZE: &str = "spark.io.compression.lz4.blockSize";
pub const HIGHLY_COMPRESS_ABOVE: &str = "spark.shuffle.minNumPartitionsToHighlyCompress";
pub const ACCURATE_BLOCK_THRESHOLD: &str = "spark.shuffle.accurateBlockThreshold";
pub const ACCURATE_BLOCK_SKEWED_FACTOR: &str = "spark.shuffle.accurateBlockSkewedFactor";
pub const MAX_ACCURATE_SKEWED_BLOCKS: &str = "spark.shuffle.maxAccurateSkewedBlockNumber";
pub const MAX_PARTITION_BYTES: &str = "spark.sql.files.maxPartitionBytes";
pub const OPEN_COST_BYTES: &str = "spark.sql.files.openCostInBytes";
pub const MIN_FILE_PARTITIONS: &str = "spark.sql.files.minPartitionNum";
pub const MAX_FILE_PARTITIONS: &str = "spark.sql.files.maxPartitionNum";
pub const FILE_COMPRESSION_FACTOR: &str = "spark.sql.sources.fileCompressionFactor";
pub const ANSI: &str = "spark.sql.ansi.enabled";
pub const EXCHANGE_REUSE: &str = "spark.sql.exchange.reuse";
pub const MAX_SINGLE_PARTITION_BYTES: &str = "spark.sql.maxSinglePartitionBytes";
pub const REQUIRE_ALL_KEYS_FOR_CO_PARTITION: &str = "spark.sql.requireAllClusterKeysForCoPartition";
pub const REQUIRE_ALL_KEYS_FOR_DISTRIBUTION: &str = "spark.sql.requireAllClusterKeysForDistribution";
pub const REPLACE_HASH_WITH_SORT_AGGREGATE: &str = "spark.sql.execution.replaceHashWithSortAgg";
pub const COMBINE_ADJACENT_AGGREGATION: &str = "spark.sql.execution.combineAdjacentAggregation";
pub const UNION_OUTPUT_PARTITIONING: &str = "spark.sql.unionOutputPartitioning";
pub const EXECUTORS: &str = "spark.executor.instances";
pub const EXECUTOR_CORES: &str = "spark.executor.cores";
pub const DEFAULT_PARALLELISM: &str = "spark.default.parallelism";

/// Stands in for [`ADVISORY_SIZE`] when that is not set.
pub const TARGET_POST_SHUFFLE_INPUT_SIZE: &str = "spark.sql.adaptive.shuffle.targetPostShuffleInputSize";
/// Stands in for [`MIN_FILE_PARTITIONS`] when that is not set.
pub const LEAF_PARALLELISM: &str = "spark.sql.leafNodeDefaultParallelism";
