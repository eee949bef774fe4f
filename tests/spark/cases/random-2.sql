-- Random query 2.
SET spark.default.parallelism=2;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=1m;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=31;
SET spark.sql.autoBroadcastJoinThreshold=20k;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=1k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=128k;
SET spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin=0.9;
CREATE TEMPORARY VIEW orders (order_id BIGINT, user_id BIGINT, buyer_id BIGINT, shop_id STRING, product_id INT, country_id INT, channel_id INT, city STRING, amount DECIMAL(10,2), weight DOUBLE, dt DATE, note STRING)
USING csv OPTIONS (path 'data/orders.csv', header 'true');
CREATE TEMPORARY VIEW products (product_id INT, product_name STRING, category STRING, price DECIMAL(8,2))
USING csv OPTIONS (path 'data/products.csv', header 'true');
SELECT t1.city AS c3, t2.price AS c4, t1.product_id AS c5, CAST(max(t1.country_id) OVER (PARTITION BY t1.city) AS STRING) AS c6
FROM (SELECT /*+ REPARTITION(product_id) */ * FROM orders) t1 LEFT JOIN products t2 ON t1.product_id = t2.product_id
WHERE t1.amount * 2 >= 300;
