"""Short ways to write scenarios, and to ask the `skewlab` command about them."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[2]
MEASURED = ROOT / "tests/spark/measured"
# Lanes, by their position in a comparison.
AQE_OFF, AQE_ON, BY_HAND = 0, 1, 2
PARALLELISM = 16


@dataclass(frozen=True)
class Job:
    name: str
    scenario: Json
    lanes: tuple[int, ...]


def table(name: str, rows: int, /, **columns: Json) -> Json:
    listed = [{"name": column, **spec} for column, spec in columns.items()]
    return {"name": name, "source": {"synthetic": {"rows": rows, "columns": listed}}}


def sequence(start: int = 1, prefix: str | None = None) -> Json:
    return {"kind": {"sequence": {"start": start, "prefix": prefix}}}


def key(distinct: int, hot: float = 0, zipf: float = 0, nulls: float = 0, prefix: str | None = None) -> Json:
    hot_keys = [{"value": 1, "share": hot}] if hot else []
    return {
        "kind": {"key": {"distinct": distinct, "zipf": zipf, "hot": hot_keys, "prefix": prefix}},
        "null_share": nulls,
    }


def integer(count: int) -> Json:
    return {"kind": {"integer": {"min": 0, "max": count - 1}}}


def text(width: int) -> Json:
    return {"kind": {"text": {"width": width}}}


def listed(*values: str) -> Json:
    return {"kind": {"listed": {"values": [{"value": v, "weight": 1 / rank} for rank, v in enumerate(values, 1)]}}}


MONEY: Json = {"kind": {"money": {"max": 500}}}
MEASURE: Json = {"kind": {"measure": {"max": 100}}}
DATE: Json = {"kind": {"date": {"first": "2026-07-01", "days": 31}}}
COUNTRY = listed("US", "IN", "BR", "DE", "JP", "NG", "PE")


def scenario(tables: list[Json], sql: str, settings: dict[str, object], **rest: object) -> Json:
    """`settings` are named without `spark.sql.`."""
    spelt = {f"spark.sql.{name}": str(value) for name, value in settings.items()}
    return {"tables": tables, "sql": sql, "settings": spelt | {"spark.default.parallelism": str(PARALLELISM)}, **rest}


def skewlab(program: Path, command: str, scenario: Json, *arguments: str) -> str:
    content = {"format": "skewlab-scenario", "version": 1, "scenario": scenario}
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "scenario.json")).write_text(json.dumps(content))
        return subprocess.run(
            [program, command, path, *arguments], stdout=subprocess.PIPE, text=True, check=True
        ).stdout


def predicted_lanes(program: Path, scenario: Json) -> list[Json]:
    """The prediction that an exported script holds."""
    literal = skewlab(program, "export", scenario).partition('json.loads(r"""')[2]
    lanes: list[Json] = json.JSONDecoder().raw_decode(literal)[0]["lanes"]
    return lanes


def load(path: Path) -> dict[str, Json]:
    """A file of measurements has one job a line."""
    lines = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return {line["name"]: line for line in lines}
