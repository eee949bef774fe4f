"""Synthetic rows with the scenario's distributions. Each value is a hash of its row's number, so any cluster agrees."""

import math
import random
import zlib

from pyspark.sql import Column, DataFrame, SparkSession, functions

from scenario import Json

VOCABULARY = 4096
# Past this rank an integral gives Zipf's shares to within 0.1%.
ZIPF_HEAD = 24
MOST_UNROLLED_WORDS = 32


def uniform(stream: int) -> str:
    """SQL for a number from 0 up to 1."""
    return f"(shiftrightunsigned(xxhash64(id, {stream}L), 11) / {2**53}D)"


def whole_number(first: int, count: int, stream: int) -> str:
    return f"({first}L + pmod(xxhash64(id, {stream}L), {count}L))"


def choose(choices: list[tuple[float, str]], stream: int) -> str:
    """SQL that takes each expression in proportion to its weight."""
    total = sum(weight for weight, _ in choices)

    def search(among: list[tuple[float, str]], below: float) -> str:
        if len(among) == 1:
            return among[0][1]
        lower, upper = among[: len(among) // 2], among[len(among) // 2 :]
        middle = below + sum(weight for weight, _ in lower)
        return f"if({uniform(stream)} < {middle / total!r}D, {search(lower, below)}, {search(upper, middle)})"

    return search([choice for choice in choices if choice[0] > 0] or choices[-1:], 0.0)


def zipf(distinct: int, exponent: float, stream: int) -> str:
    if exponent == 0:
        return whole_number(1, distinct, stream)
    choices = [(rank**-exponent, f"{rank}L") for rank in range(1, min(distinct, ZIPF_HEAD) + 1)]
    if distinct > ZIPF_HEAD:
        start, power = ZIPF_HEAD + 0.5, 1 - exponent
        length = math.log((distinct + 0.5) / start)
        if power == 0:
            mass, logarithm = length, f"{uniform(stream + 1)} * {length!r}D"
        else:
            growth = math.expm1(power * length)
            mass, logarithm = start**power * growth / power, f"log1p({uniform(stream + 1)} * {growth!r}D) / {power!r}D"
        choices.append((mass, f"least({distinct}L, floor({start}D * exp({logarithm}) + 0.5D))"))
    return choose(choices, stream)


def filler(width: int, stream: int) -> Column:
    """Made-up words, which compress about as well as names and notes do."""
    draw = random.Random(stream)
    words = " ".join(
        "".join(draw.choice("bcdfghklmnprstvz") + draw.choice("aeio") for _ in range(draw.randint(2, 4)))
        for _ in range(VOCABULARY)
    )

    def word(position: Column) -> Column:
        index = functions.xxhash64("id", functions.lit(stream), position).bitwiseAND(VOCABULARY - 1)
        return functions.split(functions.lit(words), " ")[index.cast("int")]

    count = width // 5 + 1
    if count <= MOST_UNROLLED_WORDS:
        text = functions.concat_ws(" ", *(word(functions.lit(position)) for position in range(count)))
    else:
        text = functions.array_join(functions.transform(functions.expr(f"sequence(1, {count})"), word), " ")
    return functions.rpad(functions.rtrim(functions.substring(text, 1, width)), width, "s")


def values(kind: str, spec: Json, null_share: float, stream: int) -> Column:
    """A column's values where it is not NULL. Only numbers enter the SQL; the scenario's text is passed as literals."""
    if kind == "text":
        return filler(spec["width"], stream)
    if kind == "listed":
        index = choose([(entry["weight"], str(index)) for index, entry in enumerate(spec["values"])], stream)
        return functions.array(*(functions.lit(entry["value"]) for entry in spec["values"]))[functions.expr(index)]
    if kind == "sequence":
        sql = f"id + {spec['start']}L"
    elif kind == "key":
        hot = [(key["share"], f"{key['value']}L") for key in spec["hot"]]
        rest = 1 - null_share - sum(share for share, _ in hot)
        sql = choose([*hot, (rest, zipf(spec["distinct"], spec["zipf"], stream + 1))], stream)
    elif kind == "integer":
        sql = f"int({whole_number(spec['min'], spec['max'] - spec['min'] + 1, stream)})"
    elif kind == "money":
        sql = f"cast(cast({whole_number(0, spec['max'] * 100, stream)} AS decimal(12, 0)) * 0.01 AS decimal(10, 2))"
    elif kind == "measure":
        sql = f"{whole_number(0, spec['max'] * 1000, stream)} / 1000D"
    else:
        days = functions.expr(f"int({whole_number(0, spec['days'], stream)})")
        return functions.date_add(functions.lit(spec["first"]).cast("date"), days)
    if "prefix" in spec:
        return functions.concat(functions.lit(spec["prefix"]), functions.expr(sql).cast("string"))
    return functions.expr(sql)


def generate(spark: SparkSession, table: Json, seed: int, tasks: int) -> DataFrame:
    columns = []
    for column in table["generate"]:
        stream = zlib.crc32(f"{seed}.{table['name']}.{column['name']}".encode()) * 8
        [(kind, spec)] = column["kind"].items()
        is_present = functions.expr(f"{uniform(stream)} >= {column['null_share']!r}D")
        value = values(kind, spec, column["null_share"], stream + 1)
        columns.append((functions.when(is_present, value) if column["null_share"] else value).alias(column["name"]))
    return spark.range(0, table["rows"], 1, tasks).select(*columns)
