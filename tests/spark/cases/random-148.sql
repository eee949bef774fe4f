-- Random query 148.
SET spark.default.parallelism=2;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.coalescePartitions.minPartitionNum=1;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=2;
CREATE TEMPORARY VIEW channels (country_id INT, channel_id INT, label STRING)
USING csv OPTIONS (path 'data/channels.csv', header 'true');
CREATE TEMPORARY VIEW orders_by_user (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders_by_user.csv', header 'true');
SELECT c4 AS c6, CAST(count(*) OVER (PARTITION BY c4) AS STRING) AS c7
FROM (SELECT DISTINCT coalesce(t2.v, -5) AS c3, t1.city AS c4
FROM orders_by_user t1 JOIN (SELECT channels.country_id, channels.channel_id, count(channels.label) AS v FROM channels WHERE channels.country_id = 3 GROUP BY channels.country_id, channels.channel_id) t2 ON t1.country_id = t2.country_id AND t1.channel_id = t2.channel_id) q5;
