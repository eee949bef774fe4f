-- Random query 123.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=256k;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=3;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=100k;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=2;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW products (product_id INT, product_name STRING, category STRING, price DECIMAL(8,2))
USING csv OPTIONS (path 'data/products.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT count(c8) AS c10
FROM (SELECT t1.order_id AS c5, t4.city AS c6, max(t2.user_code) AS c7, count(t1.order_id) AS c8
FROM orders t1 JOIN users t2 ON t1.user_id = t2.user_code RIGHT JOIN products t3 ON t1.product_id = t3.product_id JOIN (SELECT * FROM users WHERE users.vip_level = 5) t4 ON t1.user_id <=> t4.user_id
WHERE t1.user_id < 9000 AND t1.weight > 12.5
GROUP BY t1.order_id, t4.city HAVING count(*) > 2) q9 WHERE (c6 = 'Oslo' OR c6 = 'Oslo');
