SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
SELECT click_id, sum(ms) OVER (PARTITION BY user_id ORDER BY click_id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING) AS s, lag(ms, 2, -1) OVER (PARTITION BY user_id ORDER BY click_id) AS l, ntile(4) OVER (PARTITION BY user_id ORDER BY click_id) AS t, avg(ms) OVER (PARTITION BY user_id ORDER BY click_id) AS a FROM clicks WHERE ms < 500;
