"""Prints what Spark did beside the prediction."""

import difflib
import itertools

from scenario import Json


def say(text: str = "") -> None:
    """Names come from the scenario, and must not steer a terminal."""
    print("".join(character if character.isprintable() else "?" for character in text), flush=True)


def size(count: float) -> str:
    power = next((power for power in range(4) if count < 1024 ** (power + 1)), 4)
    return f"{count / 1024**power:.{min(power, 1)}f} {('B', 'KB', 'MB', 'GB', 'TB')[power]}"


def facts(step: Json) -> list[tuple[str, str]]:
    if step["op"] == "Exchange":
        return [
            ("Exchange: map tasks", f"{step['maps']:,}"),
            ("  rows", f"{step['rows']:,.0f}"),
            ("  written", size(step["bytes"])),
            ("  largest partition", size(step["largest"])),
            ("  median partition", size(step["median"])),
        ]
    if step["op"] == "AQEShuffleRead":
        split = ", ".join(map(str, step["split"][:4])) + (", ..." if len(step["split"]) > 4 else "")
        lines = [("AQEShuffleRead: tasks", f"{step['tasks']:,}" + (" (local)" if step["local"] else ""))]
        return lines + ([("  split partitions", split), ("  into tasks", f"{step['pieces']:,}")] if split else [])
    return [("Join", step["op"] + (" (skew)" if step["skew"] else ""))]


def summary(run: Json, cores: int) -> list[tuple[str, str]]:
    return [
        *(fact for step in run["steps"] for fact in facts(step)),
        ("Result rows", f"{run['rows']:,.0f}"),
        ("All tasks", f"{run['task_seconds']:,.1f} s"),
        ("Longest task", f"{run['longest_task']:,.1f} s"),
        ("Elapsed", f"{run['seconds']:,.1f} s on {cores} cores"),
    ]


def show_row(label: str, real: str, predicted: str) -> None:
    say(f"{label:<26}{real:>28}{predicted:>28}")


def show_lane(real: list[tuple[str, str]], predicted: list[tuple[str, str]]) -> None:
    """Where the plans differ, a line has only one side."""
    matcher = difflib.SequenceMatcher(None, [line[0] for line in real], [line[0] for line in predicted], False)
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        ours, theirs = real[start:end], predicted[other_start:other_end]
        gap = [] if tag == "equal" else [("", "-")] * len(ours)
        for (label, value), (other_label, other) in itertools.zip_longest(ours, gap + theirs, fillvalue=("", "-")):
            show_row(label or other_label, value, other)
