#!/usr/bin/env python3
"""Record what real Spark makes of each expression in tests/expressions/cases.txt.

Run it with a Python that has pyspark. Expressions that are already recorded are kept;
delete recorded.jsonl to record them all again. It also lists Spark's function names.
"""

import json
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "tests" / "expressions"
RECORDING = FOLDER / "recorded.jsonl"
FUNCTION_NAMES = ROOT / "src" / "expr" / "functions" / "spark_functions.txt"
SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.enabled": "false",
    # Without this rule the rows go through generated code, as a table's rows do.
    "spark.sql.optimizer.excludedRules": ("org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation"),
}

Record = dict[str, Any]


def read_lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def create_table(spark: SparkSession) -> None:
    table = [line.split(" | ") for line in read_lines(FOLDER / "table.txt")]
    names = ", ".join(name for name, *_ in table)
    columns = [[f"CAST({value} AS {kind})" for value in values] for _, kind, *values in table]
    rows = ", ".join(f"({', '.join(row)})" for row in zip(*columns, strict=True))
    spark.sql(f"CREATE TEMPORARY VIEW t AS SELECT * FROM VALUES {rows} AS t({names})")


def needed_columns(node: Any) -> set[str]:
    """The columns for which Spark would infer isnotnull from this expression."""
    if node.nodeName() == "AttributeReference":
        return {node.name()}
    if node.nodeName() != "Alias" and not node.nullIntolerant():
        return set()
    children = node.children()
    found = (needed_columns(children.apply(at)) for at in range(children.size()))
    return set().union(*found)


def outcome(spark: SparkSession, expression: str) -> Record:
    try:
        frame = spark.sql(f"SELECT {expression} FROM t")
        field = frame.schema[0]
        rows = frame.toDF("v").selectExpr("CAST(v AS STRING)").collect()
        plan = frame._jdf.queryExecution().optimizedPlan()
    except PySparkException as error:
        return {"error": error.getCondition() or type(error).__name__}
    except Py4JJavaError as error:
        return {"error": error.java_exception.getClass().getSimpleName()}
    return {
        "name": field.name,
        "type": field.dataType.simpleString(),
        "nullable": field.nullable,
        "needs": sorted(needed_columns(plan.expressions().head())),
        "values": [row[0] for row in rows],
    }


def record(spark: SparkSession, expression: str) -> Record:
    """The legacy outcome is left out where it equals the one under ANSI."""
    result: Record = {"sql": expression}
    for mode in ("ansi", "legacy"):
        spark.conf.set("spark.sql.ansi.enabled", mode == "ansi")
        if (found := outcome(spark, expression)) != result.get("ansi"):
            result[mode] = found
    return result


def main() -> None:
    builder = SparkSession.builder.master("local[1]").config(map=dict(SETTINGS))
    spark = builder.getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    create_table(spark)

    names = (row[0] for row in spark.sql("SHOW FUNCTIONS").collect())
    text = "".join(f"{name}\n" for name in sorted(names) if name.isidentifier())
    FUNCTION_NAMES.write_text(text, encoding="utf-8")

    earlier = map(json.loads, read_lines(RECORDING) if RECORDING.exists() else [])
    known = {entry["sql"]: entry for entry in earlier}
    cases = read_lines(FOLDER / "cases.txt")
    entries = (known.get(case) or record(spark, case) for case in cases)
    text = "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries)
    RECORDING.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
