-- Random query 12.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=4m;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=31;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=128k;
SET spark.sql.adaptive.autoBroadcastJoinThreshold=10k;
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.coalescePartitions.minPartitionNum=1;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=128k;
SET spark.sql.adaptive.forceOptimizeSkewedJoin=true;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT t1.user_id AS c3, to_date(t1.ts) AS c4
FROM (SELECT /*+ REPARTITION(12, user_id) */ * FROM clicks) t1
WHERE EXISTS (SELECT 1 FROM users t2 WHERE t1.user_id = t2.user_id) AND t1.ms > 2500;
