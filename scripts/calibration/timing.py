"""Sets a lane's measured stages beside Skewlab's, and replays measured tasks on any number of cores."""

import heapq
import json
from dataclasses import dataclass
from pathlib import Path

from .jobs import Job, Json, predicted_lanes, skewlab

# The jobs' files stay in the page cache and nothing crosses a network, so the bandwidths are memory's.
LOCAL = {"executors": 1, "cores": 2, "memory_gb": 8, "disk_mb_per_second": 100_000, "network_mb_per_second": 100_000}
# What Spark takes to hand out a task and take its result: wall time less CPU time in the fitted jobs' shortest tasks.
LAUNCH_MILLISECONDS = 4


@dataclass(frozen=True)
class Lane:
    job: str
    name: str
    real: Json
    predicted: Json
    """The detailed report for two cores."""
    stages: list[tuple[Json, Json]]
    """Spark's and Skewlab's, in Skewlab's order. Empty if the plans differ."""
    scenario: Json


def task_seconds(stage: Json) -> list[float]:
    """CPU time, collector pauses and the launch, which other work on the machine hardly changes."""
    return [(cpu + gc + LAUNCH_MILLISECONDS) / 1000 for cpu, gc in zip(stage["cpu"], stage["gc"], strict=True)]


def run(program: Path, scenario: Json, executors: int = 1) -> Json:
    report: Json = json.loads(
        skewlab(program, "run", scenario | {"cluster": LOCAL | {"executors": executors}}, "--json")
    )
    return report


def pair_stages(real: Json, steps: list[Json], stages: list[Json]) -> list[tuple[Json, Json]]:
    if [step["op"] for step in real["steps"]] != [step["op"] for step in steps] or len(real["stages"]) != len(stages):
        return []
    stage_of_rdd = {a["rdd"]: b["stage"] for a, b in zip(real["steps"], steps, strict=True) if "rdd" in a}
    # The others are the broadcasts and then the result, in the same order on both sides.
    others = (stage["id"] for stage in stages if stage["id"] not in stage_of_rdd.values())
    by_id = {stage_of_rdd[s["rdd"]] if s["rdd"] in stage_of_rdd else next(others): s for s in real["stages"]}
    return [(by_id[stage["id"]], stage) for stage in stages]


def lanes_of(program: Path, job: Job, measured: Json) -> list[Lane]:
    lanes, exported = [], predicted_lanes(program, job.scenario | {"cluster": LOCAL})
    for index, real in zip(job.lanes, measured["lanes"], strict=True):
        lane = exported[index]
        settings = job.scenario["settings"] | {"spark.sql.adaptive.enabled": json.dumps(lane["adaptive"])}
        scenario = job.scenario | {"sql": lane["sql"], "settings": settings}
        report = run(program, scenario)
        lanes.append(
            Lane(job.name, lane["name"], real, report, pair_stages(real, lane["steps"], report["stages"]), scenario)
        )
    return lanes


def schedule(tasks: list[float], cores: list[float], ready: float = 0.0) -> float:
    """Gives each task in turn the core that is free first, and returns when the last one ends."""
    end = ready
    for seconds in tasks:
        finish = max(cores[0], ready) + seconds
        heapq.heapreplace(cores, finish)
        end = max(end, finish)
    return end


def replay(lane: Lane, core_count: int) -> float:
    """How long the measured tasks would take on this many cores, each stage starting when its inputs end."""
    cores, ends = [0.0] * core_count, dict[int, float]()
    for real, stage in lane.stages:
        ready = max((ends[source["stage"]] for source in stage["inputs"]), default=0.0)
        ends[stage["id"]] = schedule(task_seconds(real), cores, ready)
    return max(ends.values())
