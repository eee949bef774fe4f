-- Random query 179.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=16;
SET spark.sql.autoBroadcastJoinThreshold=100k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
CREATE TEMPORARY VIEW orders_by_user (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders_by_user.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT t1.country_id AS c3, t1.user_id % 100 AS c4, floor(t1.weight) AS c5, dense_rank() OVER (PARTITION BY t1.buyer_id ORDER BY t1.user_id) AS c6
FROM orders_by_user t1 LEFT SEMI JOIN (SELECT * FROM users WHERE users.city <> '北京') t2 ON t1.user_id = t2.user_id
WHERE t1.dt >= DATE '2026-07-24' AND t1.order_id % 7 = 0
ORDER BY c3, c4, c5, c6 LIMIT 50;
