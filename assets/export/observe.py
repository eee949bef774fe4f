"""Runs a query to its last row, keeps none of the rows, and notes what Spark did."""

import json
import re
import time
import uuid
from collections.abc import Iterator
from typing import Any

from pyspark.sql import SparkSession

from scenario import Json


def operator_name(plan: Any) -> str:
    return str(plan.getClass().getSimpleName()).removesuffix("Exec")


def operators(plan: Any) -> Iterator[Any]:
    """Those of the final plan, each after its inputs."""
    name = operator_name(plan)
    if name == "AdaptiveSparkPlan":
        yield from operators(plan.executedPlan())
    elif name == "CommandResult":
        yield from operators(plan.commandPhysicalPlan())
    elif name.endswith("QueryStage"):
        yield from operators(plan.plan())
    else:
        for index in range(plan.children().size()):
            yield from operators(plan.children().apply(index))
        yield plan


def partition_sizes(spark: SparkSession, exchange: Any) -> list[int]:
    """As AQE sees them."""
    future = exchange.mapOutputStatisticsFuture()
    while not future.isCompleted():
        time.sleep(0.01)
    statistics = future.value().get().get()
    return json.loads(spark._jvm.java.util.Arrays.toString(statistics.bytesByPartitionId())) if statistics else [0]


def shuffle_step(spark: SparkSession, exchange: Any) -> Json:
    partitions = partition_sizes(spark, exchange)
    return {
        "op": "Exchange",
        "maps": exchange.numMappers(),
        "rows": exchange.metrics().apply("shuffleRecordsWritten").value(),
        "bytes": exchange.metrics().apply("shuffleBytesWritten").value(),
        "largest": max(partitions),
        "median": sorted(partitions)[len(partitions) // 2],
        "rdd": exchange.shuffleDependency().rdd().id(),
    }


def read_step(read: Any) -> Json:
    pieces = re.findall(r"PartialReducerPartitionSpec\((\d+)", read.partitionSpecs().mkString(" "))
    return {
        "op": "AQEShuffleRead",
        "tasks": read.partitionSpecs().size(),
        "local": read.isLocalRead(),
        "split": sorted({int(partition) for partition in pieces}),
        "pieces": len(pieces),
    }


def plan_steps(spark: SparkSession, plan: Any) -> list[Json]:
    steps = []
    for operator in operators(plan):
        name = operator_name(operator)
        if name == "ShuffleExchange":
            steps.append(shuffle_step(spark, operator))
        elif name == "AQEShuffleRead":
            steps.append(read_step(operator))
        elif name.endswith("Join") or name == "CartesianProduct":
            steps.append({"op": name, "skew": name in ("SortMergeJoin", "ShuffledHashJoin") and operator.isSkewJoin()})
    return steps


def finished_stages(spark: SparkSession, group: str) -> list[Json]:
    """As Spark's REST API gives them, with their tasks."""
    context, tracker = spark._jsc.sc(), spark.sparkContext.statusTracker()
    context.listenerBus().waitUntilEmpty()
    store, mapper = context.statusStore(), spark._jvm.com.fasterxml.jackson.databind.ObjectMapper()
    mapper.registerModule(spark._jvm.com.fasterxml.jackson.module.scala.DefaultScalaModule())
    stages = []
    for number in sorted({n for job in tracker.getJobIdsForGroup(group) for n in tracker.getJobInfo(job).stageIds}):
        stage = json.loads(mapper.writeValueAsString(store.lastStageAttempt(number)))
        if stage["status"] == "COMPLETE":
            tasks = json.loads(mapper.writeValueAsString(store.taskList(number, stage["attemptId"], 100_000)))
            stages.append(stage | {"tasks": [task for task in tasks if task["status"] == "SUCCESS"]})
    return stages


def run_lane(spark: SparkSession, lane: Json) -> Json:
    group = f"skewlab-{uuid.uuid4()}"
    spark.conf.set("spark.sql.adaptive.enabled", lane["adaptive"])
    spark.sparkContext.setJobGroup(group, f"Skewlab: {lane['name']}")
    # Collecting frees the last lane's shuffle files, and keeps its garbage off this lane's clock.
    spark._jvm.System.gc()
    started = time.monotonic()
    execution = spark.sql(lane["sql"])._jdf.queryExecution()
    # Unlike a `noop` write, this leaves the final plan within reach. It still computes every column of every row.
    rows = execution.toRdd().count()
    seconds = time.monotonic() - started
    stages = finished_stages(spark, group)
    for write in (op for op in operators(execution.executedPlan()) if operator_name(op) == "DataWritingCommand"):
        rows = write.metrics().apply("numOutputRows").value()
    return {
        "rows": rows,
        "seconds": seconds,
        "task_seconds": sum(stage["executorRunTime"] for stage in stages) / 1000,
        "longest_task": max((task["duration"] for stage in stages for task in stage["tasks"]), default=0) / 1000,
        "steps": plan_steps(spark, execution.executedPlan()),
        "stages": stages,
    }
