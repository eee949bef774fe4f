"""Reads small CSV files with real Spark and writes what it saw to csv.json. Needs pyspark."""

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession

TEXTS = ["a string", "b string", "c string"]
INTS = ["a int", "b int"]
TYPES = [
    "tinyint",
    "int",
    "bigint",
    "float",
    "double",
    "decimal(10,2)",
    "decimal(25,1)",
    "boolean",
    "date",
    "timestamp",
]
VALUES = (
    "5|+5| 5|5 |007|300|5.0|5.|.5|1e3|1,000|1.5d|NaN|nan|Inf|-Inf|Infinity|inf|+Inf|3000000000|12345678901234567890|"
    "1.005|true|TRUE| true|t|2026-07-20|2026-7-2|2026-07|2026| 2026-07-20|2026-07-20 01:02:03|"
    "2026-07-20T01:02:03.5Z|2026-07-20T01:02:03+02:00|2026-07-20 x|07/20/2026|2026-02-30|"
)
MIXED = ["", "1", "3000000000", "1" * 20, "1" * 39, "1.5", "true", "2026", "2026-07-20", "2026-07-20 01:02:03", "x"]

Case = tuple[str, list[str], dict[str, str]]


def cases() -> Iterator[Case]:
    unit = Random(1).random
    lines = ("".join('a""\\, '[int(unit() * 6)] for _ in range(int(unit() * 9))) for _ in range(400))
    quotes = "".join(f'"{line}\n' for line in lines)
    yield quotes, TEXTS, {}
    yield quotes, TEXTS, {"escape": '"'}
    yield '"a,b",c\n', TEXTS, {"quote": ""}
    yield "'a,b',\"c\"\n   \n\t\n,,\n#d\n", TEXTS, {"quote": "'"}
    for multi_line in ("true", "false"):
        yield 'a,b\r\n"x\r\ny",2\r\n  \r\n\r\n3,4\r\n', [], {"header": "true", "multiLine": multi_line}
    yield "\ufeffa,A,,b, c,b\r1,2,3,4,5,6\r", [], {"header": "true"}
    yield "a,b\n1,2\na,b\n", [], {"header": "true", "inferSchema": "true"}
    yield "a,b\n", [], {"header": "true", "inferSchema": "true"}
    yield "\n#x\na,b\n#y\n1,2\n", [], {"header": "true", "comment": "#"}
    yield 'NA,,""\n"NA",x, NA\n', TEXTS, {"nullValue": "NA"}
    for option in ("ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace"):
        yield ' a , "b" ,  \n" c ",d ,\te\n', TEXTS, {option: "true"}
    for mode in ("PERMISSIVE", "DROPMALFORMED", "FAILFAST"):
        yield "1,2\n3\n4,5,6\nx,7\n8,\n", INTS, {"mode": mode}
    yield "1||2\n3|4\n", INTS, {"sep": "||"}
    yield "1\t2\n\t\n", INTS, {"delimiter": "\\t"}
    yield "", TEXTS, {}
    each_as_every_type = "".join("|".join([value] * len(TYPES)) + "\n" for value in VALUES.split("|"))
    yield each_as_every_type, [f"c{index} {name}" for index, name in enumerate(TYPES)], {"sep": "|"}
    yield VALUES, [], {"sep": "|", "inferSchema": "true"}
    pairs = [(first, second) for first in MIXED for second in MIXED]
    yield "\n".join(",".join(row) for row in zip(*pairs, strict=True)), [], {"inferSchema": "true"}


def read(spark: SparkSession, path: Path, case: Case) -> dict[str, Any]:
    text, schema, options = case
    path.write_bytes(text.encode())
    frame = spark.read.options(**options).csv(str(path), schema=", ".join(schema) or None)
    columns = [[field.name, field.dataType.simpleString()] for field in frame.schema]
    names = [f"c{index}" for index in range(len(columns))]
    try:
        rows = frame.toDF(*names).selectExpr(*(f"CAST({name} AS STRING)" for name in names)).collect()
    except Py4JJavaError:
        rows = None
    return {"text": text, "has_schema": bool(schema), "options": options, "columns": columns, "rows": rows}


def main() -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.sql.session.timeZone": "UTC"}
    spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    with tempfile.TemporaryDirectory() as folder:
        records = [read(spark, Path(folder, f"{index}.csv"), case) for index, case in enumerate(cases())]
    Path(__file__).with_name("csv.json").write_text("[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n")


if __name__ == "__main__":
    main()
