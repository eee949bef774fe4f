SET spark.default.parallelism=8;
SET spark.shuffle.compress=false;
SET spark.sql.files.maxPartitionBytes=512k;
SET spark.sql.files.openCostInBytes=16k;
SET spark.sql.shuffle.partitions=50;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=256k;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=16k;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=512k;
CREATE TEMPORARY VIEW shops (shop_id STRING, shop_name STRING, region STRING, verified BOOLEAN)
USING csv OPTIONS (path 'data/shops.csv', header 'true');
CREATE TEMPORARY VIEW channels (country_id INT, channel_id INT, label STRING)
USING csv OPTIONS (path 'data/channels.csv', header 'true');
SELECT count(*) AS n FROM (SELECT * FROM shops WHERE region = 'N') s CROSS JOIN (SELECT * FROM channels WHERE country_id = 1) c;
