"""The first paper's experiments as run here, and estimates taken from them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
import xarray as xr

from coevo import stats
from coevo.design import select
from coevo.paper.verdicts import Estimate
from coevo.stats.effects import Pairs
from coevo.stats.samples import number_rows
from coevo.tables import values_at

# Runs sweeps/NAME.yaml, with any further arguments of `coevo.run`.
Runner = Callable[..., xr.Dataset]
PAPER18 = ("activation", "composition", "exploration", "scale")
CORRELATION_SEEDS = 20  # that all 18 configurations have


class Study(NamedTuple):
    """The results of the three replication sweeps."""

    main: xr.Dataset
    scale: xr.Dataset
    dynamics: xr.Dataset

    @classmethod
    def gather(cls, run: Runner) -> "Study":
        return cls(run("replication"), run("replication_scale"), run("replication_dynamics"))

    def gat(self, experiment: str, **levels: Any) -> xr.Dataset:
        """One experiment of the main sweep, in its arm with the paper's recommender."""
        return select(self.main, experiment, recommender="gat", **levels)

    def paper18(self) -> xr.Dataset:
        """The paper's 18 configurations, with equally many seeds of each."""
        runs = select(self.main, PAPER18, recommender="gat")
        return runs.isel(run=runs["seed"].values < CORRELATION_SEEDS)


def estimate(row: pd.DataFrame, name: str) -> Estimate:
    """A column of a one-row table, with the interval that belongs to it."""
    prefix = f"{name}_" if f"{name}_low" in row else ""
    return Estimate(*(row[each].item() for each in (name, f"{prefix}low", f"{prefix}high")))


def mean(runs: xr.Dataset, metric: str, **options: Any) -> Estimate:
    return estimate(stats.means(runs, metric, **options), "mean")


def change(runs: xr.Dataset, metric: str, *levels: Any, **options: Any) -> Estimate:
    """The relative effect of a parameter, which `levels` names before its two levels."""
    return estimate(stats.effect(runs, metric, *levels, **options), "relative")


def difference(runs: xr.Dataset, metric: str, *levels: Any, **options: Any) -> Estimate:
    """The same in the metric's own units."""
    return estimate(stats.effect(runs, metric, *levels, **options), "difference")


def contrast(first: Estimate, second: Estimate) -> Estimate:
    """The second minus the first, for estimates whose errors are independent."""
    gap = second.value - first.value
    margin = math.hypot(first.high - first.value, second.high - second.value)
    return Estimate(gap, gap - margin, gap + margin)


def with_gain(runs: xr.Dataset, metric: str, step: int | xr.DataArray | None = None) -> xr.Dataset:
    """The GAT's runs, with `gain`: a metric minus that of the same run with no recommender.

    It is divided by the mean of the runs with none, so the mean gain is the relative effect.
    """
    pairs = Pairs(runs, "recommender", "none", "gat")
    unfed, fed = pairs.split(metric, values_at(pairs.runs, [metric], step)[metric])
    configurations = number_rows(pairs.design.drop(columns="seed"))[0]
    typical = pd.Series(unfed).groupby(configurations).transform("mean").abs().to_numpy()
    return pairs.runs.isel(run=pairs.seconds).assign(gain=("run", (fed - unfed) / typical))
