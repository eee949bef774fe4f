-- Random query 111.
SET spark.default.parallelism=8;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=1m;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.localShuffleReader.enabled=false;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW users (user_id BIGINT, user_code STRING, user_name STRING, city STRING, vip_level INT, status STRING)
USING csv OPTIONS (path 'data/users.csv', header 'true');
SELECT min(t1.channel_id) AS c4, sum(t1.product_id) AS c5, count(*) AS c6
FROM (SELECT clicks.user_id, max(clicks.ts) AS v FROM clicks GROUP BY clicks.user_id) t2 RIGHT JOIN orders t1 ON t1.user_id = t2.user_id LEFT JOIN users t3 ON t1.user_id = t3.user_code
UNION ALL
SELECT * FROM (SELECT min(t1.channel_id) AS c4, sum(t1.product_id) AS c5, count(*) AS c6
FROM (SELECT clicks.user_id, max(clicks.ts) AS v FROM clicks GROUP BY clicks.user_id) t2 RIGHT JOIN orders t1 ON t1.user_id = t2.user_id LEFT JOIN users t3 ON t1.user_id = t3.user_code) u WHERE c6 IS NOT NULL
ORDER BY c4, c5, c6 LIMIT 50;
