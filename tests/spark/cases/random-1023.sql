-- Random query 1023.
SET spark.default.parallelism=24;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=256k;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=16;
SET spark.sql.autoBroadcastJoinThreshold=20k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=100k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=128k;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
SELECT t1.click_id AS c3, t2.user_id AS c4, max(t1.page) AS c5, count(DISTINCT t1.click_id) AS c6
FROM (SELECT orders.user_id, count(*) AS v FROM orders WHERE orders.shop_id <> 'TOP_SELLER_001' GROUP BY orders.user_id) t2 LEFT JOIN clicks t1 ON t1.user_id = t2.user_id
WHERE t1.page LIKE '/toys/%' AND t1.ms < 500
GROUP BY t1.click_id, t2.user_id HAVING count(*) > 2;
