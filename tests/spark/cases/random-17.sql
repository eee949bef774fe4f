-- Random query 17.
SET spark.default.parallelism=8;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=100k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=128k;
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=100k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
SET spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold=2m;
CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, ts TIMESTAMP, page STRING, ms INT)
USING csv OPTIONS (path 'data/clicks.csv', header 'true');
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
SELECT coalesce(t1.user_id, -5) AS c3, t2.v AS c4, t1.ms AS c5
FROM (SELECT * FROM clicks) t1 FULL JOIN (SELECT orders.user_id, min(orders.note) AS v FROM orders GROUP BY orders.user_id) t2 ON t1.user_id = t2.user_id;
