-- Random query 33.
SET spark.default.parallelism=8;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.shuffle.partitions=31;
SET spark.sql.autoBroadcastJoinThreshold=600k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=100k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=128k;
SET spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=2m;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW products (product_id INT, product_name STRING, category STRING, price DECIMAL(8,2))
USING csv OPTIONS (path 'data/products.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT DISTINCT upper(c6) AS c9, c7 AS c10
FROM (SELECT t1.order_id AS c4, avg(t1.buyer_id) AS c5, max(t1.note) AS c6, count(t1.order_id) AS c7
FROM orders t1
WHERE t1.user_id IN (SELECT t2.user_id FROM (SELECT * FROM users WHERE users.status = 'active') t2) AND NOT EXISTS (SELECT 1 FROM (SELECT products.product_id, count(products.product_id) AS v FROM products GROUP BY products.product_id) t3 WHERE t1.product_id = t3.product_id AND t3.product_id IS NOT NULL) AND length(t1.city) > 4
GROUP BY t1.order_id) q8;
