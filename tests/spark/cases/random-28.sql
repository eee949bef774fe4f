-- Random query 28.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=4m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=20;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=1m;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT /*+ REPARTITION(c9) */ coalesce(c6, -5) AS c9, coalesce(c5, -5) AS c10, c7 AS c11
FROM (SELECT t1.user_id AS c3, length(t1.city) AS c4, count(t2.user_code) AS c5, count(t2.user_code) AS c6, min(t2.user_name) AS c7
FROM orders t1 JOIN (SELECT /*+ REPARTITION(user_id) */ * FROM users WHERE users.city IN ('北京', 'Lima')) t2 ON t1.user_id = t2.user_id
WHERE t1.buyer_id IS NULL AND t2.vip_level > 99
GROUP BY t1.user_id, length(t1.city)) q8 WHERE c3 = -1;
