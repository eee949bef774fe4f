-- Random query 23.
SET spark.default.parallelism=8;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=8;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.enabled=false;
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.coalescePartitions.initialPartitionNum=64;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
SELECT t2.user_id AS c3, t1.city AS c4, upper(t1.shop_id) AS c5
FROM (SELECT clicks.user_id, max(clicks.ms) AS v FROM clicks GROUP BY clicks.user_id) t2 LEFT JOIN (SELECT * FROM orders WHERE orders.weight < 5) t1 ON t1.user_id = t2.user_id AND (t2.user_id > 100 OR t2.user_id > 100)
WHERE t1.weight < 5 AND t1.user_id > 100
UNION ALL
SELECT * FROM (SELECT t2.user_id AS c3, t1.city AS c4, upper(t1.shop_id) AS c5
FROM (SELECT clicks.user_id, max(clicks.ms) AS v FROM clicks GROUP BY clicks.user_id) t2 LEFT JOIN (SELECT * FROM orders WHERE orders.weight < 5) t1 ON t1.user_id = t2.user_id AND (t2.user_id > 100 OR t2.user_id > 100)
WHERE t1.weight < 5 AND t1.user_id > 100) u WHERE c3 = -1;
