-- Random query 90.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=16;
SET spark.sql.autoBroadcastJoinThreshold=100k;
SET spark.sql.ansi.enabled=false;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=128k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.coalescePartitions.minPartitionNum=30;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
SET spark.sql.adaptive.forceOptimizeSkewedJoin=true;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT CASE WHEN c4 > 3 THEN 'high' ELSE 'low' END AS c8, count(*) AS c9, sum(c5) AS c10
FROM (SELECT /*+ BROADCAST(t3) */ t1.channel_id AS c4, count(*) AS c5, sum(t1.buyer_id) AS c6
FROM orders t1 JOIN (SELECT clicks.user_id, sum(clicks.user_id) AS v FROM clicks WHERE hour(clicks.ts) < 6 GROUP BY clicks.user_id) t3 ON t1.user_id = t3.user_id
WHERE NOT EXISTS (SELECT 1 FROM users t2 WHERE t1.user_id = t2.user_id) AND t1.buyer_id IS NULL AND t1.country_id = 3
GROUP BY t1.channel_id) q7 WHERE c4 IS NOT NULL
GROUP BY CASE WHEN c4 > 3 THEN 'high' ELSE 'low' END;
