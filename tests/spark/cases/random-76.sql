-- Random query 76.
SET spark.default.parallelism=24;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.files.openCostInBytes=0;
SET spark.sql.shuffle.partitions=3;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.enabled=false;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=1m;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.coalescePartitions.parallelismFirst=false;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=10;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
SELECT c4 + 1 AS c6, count(*) AS c7
FROM (SELECT /*+ REBALANCE(c2) */ t1.dt AS c2, t1.city AS c3, t1.channel_id AS c4
FROM orders t1
WHERE t1.amount > 400) q5
GROUP BY CUBE(c4 + 1);
