SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
SELECT city, CAST(CAST(sum(partial_sum) * 100 AS DOUBLE) / nullif(sum(partial_count), 0) / 100 AS DECIMAL(14,6)) AS mean FROM (SELECT city, sum(amount) AS partial_sum, count(amount) AS partial_count FROM orders GROUP BY city, CAST(FLOOR(rand(42) * 16) AS INT)) salted GROUP BY city;
