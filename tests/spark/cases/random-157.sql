-- Random query 157.
SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=8;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=1m;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=2;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW shops (shop_id STRING, shop_name STRING, region STRING, verified BOOLEAN)
USING csv OPTIONS (path 'data/shops.csv', header 'true');
SELECT DISTINCT t1.order_id AS c3
FROM orders t1
WHERE NOT EXISTS (SELECT 1 FROM shops t2 WHERE t1.shop_id <=> t2.shop_id AND (NOT t2.verified OR t2.verified)) AND t1.country_id < 10 AND t1.note LIKE '%ab%';
