-- Random query 1099.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=256k;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=20;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=128k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
SET spark.sql.adaptive.localShuffleReader.enabled=false;
SET spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=256k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW products (product_id INT, product_name STRING, category STRING, price DECIMAL(8,2))
USING csv OPTIONS (path 'data/products.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT c4 AS c8, avg(c6) AS c9, avg(c5) AS c10, max(c4) AS c11
FROM (SELECT t2.user_name AS c4, t1.weight AS c5, rank() OVER (PARTITION BY t1.channel_id ORDER BY t1.amount) AS c6
FROM orders t1 LEFT JOIN users t2 ON t1.buyer_id = t2.user_id JOIN products t3 ON t1.product_id = t3.product_id
WHERE t2.city <> '北京' AND t1.buyer_id IS NOT NULL
UNION ALL
SELECT * FROM (SELECT t2.user_name AS c4, t1.weight AS c5, rank() OVER (PARTITION BY t1.channel_id ORDER BY t1.amount) AS c6
FROM orders t1 LEFT JOIN users t2 ON t1.buyer_id = t2.user_id JOIN products t3 ON t1.product_id = t3.product_id
WHERE t2.city <> '北京' AND t1.buyer_id IS NOT NULL) u WHERE c6 < 3) q7 WHERE (c6 = 5 OR c6 > 99)
GROUP BY c4;
