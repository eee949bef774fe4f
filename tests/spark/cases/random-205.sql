-- Random query 205.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.shuffle.partitions=8;
SET spark.sql.autoBroadcastJoinThreshold=600k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=10;
SET spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=256k;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT /*+ SHUFFLE_HASH(t2), MERGE(t3) */ t1.ms AS c4, CAST(count(*) OVER (PARTITION BY t2.user_id) AS STRING) AS c5
FROM clicks t1 LEFT JOIN users t2 ON t1.user_id = t2.user_id AND t1.page LIKE '/toys/%' JOIN (SELECT orders.user_id, max(orders.country_id) AS v FROM orders GROUP BY orders.user_id) t3 ON t1.user_id = t3.user_id
WHERE t3.user_id > 100 AND t2.status = 'active';
