-- Random query 181.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.ansi.enabled=false;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=1m;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT /*+ REPARTITION(c5) */ coalesce(t1.user_id, -5) AS c5, t2.status AS c6, t1.note AS c7
FROM users t2 JOIN orders t1 ON t1.buyer_id = t2.user_id LEFT JOIN users t3 ON t1.user_id = t3.user_id
WHERE t1.user_id IN (SELECT t4.user_code FROM users t4);
