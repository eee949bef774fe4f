-- Random query 2023.
SET spark.default.parallelism=24;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=100k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=10;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT count(DISTINCT t2.user_id) AS c3, count(*) AS c4, sum(t1.click_id) AS c5
FROM (SELECT * FROM clicks WHERE clicks.ms < 500) t1 JOIN users t2 ON t1.user_id = t2.user_id
WHERE (t2.vip_level > 99 OR t2.city <> '北京');
