-- Random query 225.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.shuffle.partitions=3;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=100k;
SET spark.sql.adaptive.coalescePartitions.minPartitionNum=5;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT /*+ REBALANCE(c4) */ t1.product_id AS c4
FROM (SELECT /*+ REPARTITION(12, buyer_id) */ * FROM orders) t1 FULL JOIN (SELECT * FROM users) t3 ON t1.user_id = t3.user_id
WHERE t1.buyer_id IN (SELECT t2.user_id FROM users t2);
