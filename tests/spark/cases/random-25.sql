-- Random query 25.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=256k;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=31;
SET spark.sql.autoBroadcastJoinThreshold=100k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT /*+ REPARTITION(c4) */ t1.country_id + 1 AS c4
FROM orders t1 JOIN users t2 ON t1.user_id = t2.user_id JOIN (SELECT users.user_id, max(users.user_code) AS v FROM users WHERE users.status = 'active' GROUP BY users.user_id) t3 ON t1.buyer_id = t3.user_id;
