-- Random query 1.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=4m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=3;
SET spark.sql.autoBroadcastJoinThreshold=20k;
SET spark.sql.adaptive.enabled=false;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=128k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.coalescePartitions.minPartitionNum=30;
SET spark.sql.adaptive.coalescePartitions.initialPartitionNum=64;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT max(c3) AS c6, max(c3) AS c7, count(DISTINCT c4) AS c8
FROM (SELECT CASE WHEN t1.country_id > 3 THEN 'high' ELSE 'low' END AS c3, sum(t1.buyer_id) AS c4
FROM orders t1
WHERE t1.user_id IN (SELECT t2.user_code FROM users t2) AND t1.shop_id LIKE 'shop_1%'
GROUP BY CASE WHEN t1.country_id > 3 THEN 'high' ELSE 'low' END
UNION ALL
SELECT * FROM (SELECT CASE WHEN t1.country_id > 3 THEN 'high' ELSE 'low' END AS c3, sum(t1.buyer_id) AS c4
FROM orders t1
WHERE t1.user_id IN (SELECT t2.user_code FROM users t2) AND t1.shop_id LIKE 'shop_1%'
GROUP BY CASE WHEN t1.country_id > 3 THEN 'high' ELSE 'low' END) u WHERE c4 IS NOT NULL) q5 WHERE (c3 IS NOT NULL OR c4 IS NOT NULL)
ORDER BY c6, c7, c8 LIMIT 50;
