-- Random query 1021.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=4m;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=20;
SET spark.sql.autoBroadcastJoinThreshold=20k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=1.5;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT count(DISTINCT c4) AS c6, count(c4) AS c7, count(c3) AS c8
FROM (SELECT DISTINCT t1.click_id AS c3, t1.page AS c4
FROM clicks t1 JOIN users t2 ON t1.user_id = t2.user_id
WHERE t2.city = 'Oslo' AND (length(t2.city) > 4 OR t1.ms < 500)) q5
ORDER BY c6, c7, c8 LIMIT 50;
