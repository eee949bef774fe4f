-- Random query 2007.
SET spark.default.parallelism=2;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=20k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT t1.note AS c3, t1.channel_id AS c4
FROM (SELECT * FROM orders) t1 JOIN users t2 ON t1.user_id <=> t2.user_id
WHERE t1.user_id = -1;
