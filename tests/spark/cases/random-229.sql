-- Random query 229.
SET spark.default.parallelism=8;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=31;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.join.preferSortMergeJoin=false;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=128k;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW orders_by_user (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders_by_user.csv', header 'true');
SELECT t1.country_id AS c3, count(t2.user_id) AS c4
FROM orders_by_user t1 RIGHT JOIN (SELECT clicks.user_id, count(*) AS v FROM clicks WHERE clicks.ms > 2500 GROUP BY clicks.user_id) t2 ON t1.user_id = t2.user_id AND t2.user_id = -1
WHERE t1.dt = '2026-07-25' AND (t2.user_id IN (-1, 7, 12, 500) OR t1.country_id = 3)
GROUP BY t1.country_id;
