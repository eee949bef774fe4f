-- Random query 35.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.enabled=false;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.coalescePartitions.minPartitionNum=5;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
CREATE TEMPORARY VIEW channels (country_id INT, channel_id INT, label STRING)
USING csv OPTIONS (path 'data/channels.csv', header 'true');
CREATE TEMPORARY VIEW orders_by_user (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders_by_user.csv', header 'true');
SELECT t1.country_id AS c4, t1.weight AS c5, t2.label AS c6, dense_rank() OVER (PARTITION BY t1.dt ORDER BY t3.label) AS c7
FROM orders_by_user t1 LEFT JOIN (SELECT /*+ REPARTITION(country_id) */ * FROM channels) t2 ON t1.country_id = t2.country_id AND t1.channel_id = t2.channel_id LEFT JOIN channels t3 ON t1.country_id = t3.country_id AND t1.channel_id = t3.channel_id AND (t1.buyer_id IS NULL OR coalesce(t1.buyer_id, 0) < 5000);
