"""Least squares for prices, on relative error. Each is drawn gently towards its prior, and has a floor."""

from dataclasses import dataclass

# An equation's error counts as a share of its time plus this, so that the shortest stages do not decide.
FLOOR_NANOSECONDS = 2e8
# A price at twice its prior costs as much as one equation that is off by this share.
PRIOR_WEIGHT = 0.05
# Where two activities nearly always come together, the fit would make one free, and so a query with only that one.
LEAST_MULTIPLE = 0.2
SWEEPS = 20_000


@dataclass(frozen=True)
class Equation:
    amounts: dict[str, float]
    nanoseconds: float


def fit(equations: list[Equation], priors: dict[str, float]) -> dict[str, float]:
    """By coordinate descent on the normal equations. The unknowns are the prices as multiples of their priors."""
    names = list(priors)
    scales = [1 / (equation.nanoseconds + FLOOR_NANOSECONDS) for equation in equations]
    columns = [
        [e.amounts.get(n, 0) * priors[n] * scale for e, scale in zip(equations, scales, strict=True)] for n in names
    ]
    times = [equation.nanoseconds * scale for equation, scale in zip(equations, scales, strict=True)]
    products = [[dot(column, other) for other in columns] for column in columns]
    targets = [dot(column, times) for column in columns]
    multiples, pull = [1.0] * len(names), PRIOR_WEIGHT**2
    for _ in range(SWEEPS):
        for index, row in enumerate(products):
            slope = dot(row, multiples) - targets[index] + pull * (multiples[index] - 1)
            multiples[index] = max(LEAST_MULTIPLE, multiples[index] - slope / (row[index] + pull))
    return {name: multiple * priors[name] for name, multiple in zip(names, multiples, strict=True)}


def dot(one: list[float], other: list[float]) -> float:
    return sum(a * b for a, b in zip(one, other, strict=True))
