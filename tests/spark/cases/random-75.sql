-- Random query 75.
SET spark.default.parallelism=24;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=16;
SET spark.sql.autoBroadcastJoinThreshold=600k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=32k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=100k;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=2;
SET spark.sql.adaptive.forceOptimizeSkewedJoin=true;
SET spark.sql.adaptive.localShuffleReader.enabled=false;
CREATE TEMPORARY VIEW orders_by_user (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders_by_user.csv', header 'true');
CREATE TEMPORARY VIEW shops (shop_id STRING, shop_name STRING, region STRING, verified BOOLEAN)
USING csv OPTIONS (path 'data/shops.csv', header 'true');
SELECT min(t2.region) AS c3, min(t1.shop_id) AS c4, max(t2.shop_id) AS c5
FROM orders_by_user t1 JOIN shops t2 ON t1.shop_id <=> t2.shop_id AND t2.region <> 'S'
WHERE t1.order_id % 7 = 0 AND t1.city IN ('北京', 'Lima')
UNION
SELECT * FROM (SELECT min(t2.region) AS c3, min(t1.shop_id) AS c4, max(t2.shop_id) AS c5
FROM orders_by_user t1 JOIN shops t2 ON t1.shop_id <=> t2.shop_id AND t2.region <> 'S'
WHERE t1.order_id % 7 = 0 AND t1.city IN ('北京', 'Lima')) u WHERE c4 IS NOT NULL
ORDER BY c3, c4, c5 LIMIT 50;
