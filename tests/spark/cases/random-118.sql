-- Random query 118.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=256k;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=31;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW shops (shop_id STRING, shop_name STRING, region STRING, verified BOOLEAN)
USING csv OPTIONS (path 'data/shops.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT sum(c6) AS c10
FROM (SELECT coalesce(t1.buyer_id, -5) AS c5, count(*) AS c6, count(t2.user_code) AS c7, min(t4.user_id) AS c8
FROM orders t1 JOIN users t2 ON t1.user_id = t2.user_code AND t2.city = 'Oslo' LEFT SEMI JOIN shops t3 ON t1.shop_id = t3.shop_id AND t3.shop_id LIKE 'shop_1%' JOIN (SELECT * FROM users) t4 ON t1.user_id = t4.user_id AND t2.user_id = -1
WHERE t4.user_id = -1
GROUP BY CUBE(coalesce(t1.buyer_id, -5))) q9 WHERE c7 IS NOT NULL;
