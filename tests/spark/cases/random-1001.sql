-- Random query 1001.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=256k;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=20;
SET spark.sql.autoBroadcastJoinThreshold=100k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.autoBroadcastJoinThreshold=200k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=100k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=1.5;
CREATE TEMPORARY VIEW channels (country_id INT, channel_id INT, label STRING)
USING csv OPTIONS (path 'data/channels.csv', header 'true');
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT c4 AS c9, count(DISTINCT c7) AS c10, avg(c4) AS c11
FROM (SELECT /*+ MERGE(t2) */ t1.user_id AS c4, t3.channel_id AS c5, max(t1.dt) AS c6, sum(t2.user_id) AS c7
FROM (SELECT * FROM orders WHERE orders.amount > 400) t1 JOIN users t2 ON t1.user_id = t2.user_id LEFT JOIN (SELECT /*+ REPARTITION(12, country_id) */ * FROM channels WHERE channels.country_id < 10) t3 ON t1.country_id = t3.country_id AND t1.channel_id = t3.channel_id
WHERE (t1.buyer_id IS NULL OR t1.user_id IN (-1, 7, 12, 500))
GROUP BY t1.user_id, t3.channel_id) q8 WHERE c4 <> -1
GROUP BY c4;
