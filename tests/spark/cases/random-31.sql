-- Random query 31.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.ansi.enabled=false;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=1m;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.coalescePartitions.minPartitionNum=5;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=1.5;
SET spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=256k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT t1.user_id % 100 AS c3, t1.buyer_id AS c4, sum(t2.user_id) AS c5, max(t1.weight) AS c6, max(t1.shop_id) AS c7
FROM orders t1 JOIN (SELECT * FROM users WHERE length(users.city) > 4) t2 ON t1.user_id = t2.user_code
WHERE t2.city = 'Oslo'
GROUP BY t1.user_id % 100, t1.buyer_id;
