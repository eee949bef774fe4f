-- Random query 112.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=31;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=128k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.coalescePartitions.initialPartitionNum=12;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=256k;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT t1.user_id AS c5, min(t2.user_code) AS c6
FROM clicks t1 FULL JOIN (SELECT /*+ REPARTITION(12, user_id) */ * FROM users WHERE users.user_id = -1) t2 ON t1.user_id = t2.user_id LEFT JOIN (SELECT orders.user_id, avg(orders.user_id) AS v FROM orders WHERE orders.user_id > 100 GROUP BY orders.user_id) t3 ON t1.user_id = t3.user_id JOIN (SELECT orders.user_id, count(orders.product_id) AS v FROM orders GROUP BY orders.user_id) t4 ON t1.user_id <=> t4.user_id
WHERE t2.status = 'active'
GROUP BY t1.user_id
UNION
SELECT * FROM (SELECT t1.user_id AS c5, min(t2.user_code) AS c6
FROM clicks t1 FULL JOIN (SELECT /*+ REPARTITION(12, user_id) */ * FROM users WHERE users.user_id = -1) t2 ON t1.user_id = t2.user_id LEFT JOIN (SELECT orders.user_id, avg(orders.user_id) AS v FROM orders WHERE orders.user_id > 100 GROUP BY orders.user_id) t3 ON t1.user_id = t3.user_id JOIN (SELECT orders.user_id, count(orders.product_id) AS v FROM orders GROUP BY orders.user_id) t4 ON t1.user_id <=> t4.user_id
WHERE t2.status = 'active'
GROUP BY t1.user_id) u WHERE c5 <> -1;
