-- Random query 2012.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=20;
SET spark.sql.autoBroadcastJoinThreshold=20k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT c3 AS c8, sum(c3) AS c9
FROM (SELECT t1.user_id AS c3, count(*) AS c4, max(t2.city) AS c5, count(*) AS c6
FROM clicks t1 JOIN (SELECT /*+ REPARTITION(user_id) */ * FROM users) t2 ON t1.user_id = t2.user_id
GROUP BY t1.user_id) q7
GROUP BY c3
ORDER BY c8, c9;
