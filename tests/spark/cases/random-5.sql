-- Random query 5.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=20;
SET spark.sql.autoBroadcastJoinThreshold=20k;
SET spark.sql.adaptive.enabled=false;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=128k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=1.5;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT max(t1.note) AS c3
FROM orders t1 FULL JOIN users t2 ON t1.buyer_id = t2.user_id AND t1.note IS NOT NULL
WHERE t1.country_id < 10;
