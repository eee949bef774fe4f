-- Random query 18.
SET spark.default.parallelism=24;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=4m;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=16;
SET spark.sql.autoBroadcastJoinThreshold=600k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=128k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=100k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=16k;
CREATE TEMPORARY VIEW orders_by_user (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders_by_user.csv', header 'true');
CREATE TEMPORARY VIEW shops (shop_id STRING, shop_name STRING, region STRING, verified BOOLEAN)
USING csv OPTIONS (path 'data/shops.csv', header 'true');
SELECT t1.buyer_id AS c4
FROM shops t2 JOIN (SELECT /*+ REPARTITION(shop_id) */ * FROM orders_by_user) t1 ON t1.shop_id = t2.shop_id
WHERE t1.shop_id IN (SELECT t3.shop_id FROM (SELECT * FROM shops WHERE shops.region = 'N') t3) AND (t1.buyer_id IS NOT NULL OR t1.buyer_id IS NOT NULL);
