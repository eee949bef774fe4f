-- Random query 2059.
SET spark.default.parallelism=24;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=4m;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT c5 AS c8, c4 AS c9, c3 AS c10, rank() OVER (PARTITION BY c3 ORDER BY c3) AS c11
FROM (SELECT t1.buyer_id AS c3, t1.city AS c4, t1.amount AS c5, rank() OVER (PARTITION BY t1.shop_id ORDER BY t1.amount) AS c6
FROM orders t1 FULL JOIN users t2 ON t1.user_id = t2.user_code
WHERE t1.amount > 400 AND t1.note IS NOT NULL) q7 WHERE c6 < 3;
