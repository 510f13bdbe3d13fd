"""Differences between runs that share a seed, and how many seeds they need."""

import math
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from coevo.design import (
    Names,
    checked,
    column,
    find_level,
    find_levels,
    levels,
    outputs,
    parameters,
    varied,
)
from coevo.errors import InputError, check_name
from coevo.stats.intervals import Correction, Floats, correct, mean_interval
from coevo.stats.samples import Pool, Samples, design_frame, finished, kept_apart
from coevo.tables import Step, values_at


class NoPairsError(InputError):
    """No two finished runs differ in the one parameter alone."""


class Pairs:
    """Runs at a parameter's first level, each with the runs that differ from it in that alone.

    `design` has the seed and parameters of each pair's second run. `firsts` and `seconds` are
    positions in `runs`.
    """

    def __init__(
        self, ds: xr.Dataset, parameter: str, first: Any, second: Any, ignore: Names = ()
    ) -> None:
        runs = finished(ds)
        self.parameter = check_name(parameter, parameters(runs), "parameter")
        self.first = find_level(runs, parameter, first)
        wanted = levels(runs, parameter) if second is None else find_levels(runs, parameter, second)
        self.runs = runs.isel(run=np.isin(column(runs, parameter), [self.first, *wanted]))
        self.ignored = checked(ignore, parameters(runs), "parameter")

        others = [name for name in varied(self.runs) if name != parameter]
        design = design_frame(self.runs, [*others, parameter, "seed"])
        matched = [name for name in (*others, "seed") if name not in self.ignored]
        is_first = design[parameter] == self.first
        starts = design.loc[is_first, matched]
        self._twins = starts.assign(_first=starts.index).groupby(matched)["_first"].transform("min")
        paired = design[~is_first].assign(_second=design.index[~is_first])
        paired = paired.merge(starts.assign(_first=starts.index).drop_duplicates(matched))
        if paired.empty:
            raise NoPairsError(
                f"no finished run with {parameter} = {first!r} has a partner at "
                f"{'another level' if second is None else repr(second)} with the same "
                f"{', '.join(matched)}; `ignore=` names parameters that do not matter to the first"
            )
        self.firsts, self.seconds = (paired.pop(each).to_numpy() for each in ("_first", "_second"))
        self.design = paired

    def split(self, name: str, values: Floats) -> tuple[Floats, Floats]:
        """One value per run as each pair's first and second. Both are NaN if either is."""
        if not np.array_equal(values[self._twins.index], values[self._twins], equal_nan=True):
            raise InputError(
                f"{', '.join(self.ignored)} cannot be ignored: with {self.parameter} = "
                f"{self.first!r}, {name} differs between runs that differ in nothing else"
            )
        first, second = values[self.firsts].astype(float), values[self.seconds].astype(float)
        whole = np.isfinite(first) & np.isfinite(second)
        return np.where(whole, first, np.nan), np.where(whole, second, np.nan)

    def samples(self, pool: Pool) -> Samples:
        """The layout with a row for each second level and each combination that is not pooled."""
        apart = kept_apart(self.runs, pool, [self.parameter])
        return Samples(self.design, [*apart, self.parameter])

    def label(self, keys: pd.DataFrame, metric: str) -> pd.DataFrame:
        """The leading columns of a table of results."""
        return keys.drop(columns=self.parameter).assign(
            metric=metric, parameter=self.parameter, first=self.first, second=keys[self.parameter]
        )


def effect(
    ds: xr.Dataset,
    metrics: Names | None,
    parameter: str,
    first: Any,
    second: Any = None,
    *,
    step: Step = None,
    pool: Pool = False,
    ignore: Names = (),
    confidence: float = 0.95,
    correction: Correction = "holm",
) -> pd.DataFrame:
    """The second level of a parameter minus the first, between runs that share a seed.

    There is a row for each metric (None is all), each second level (None is all others) and each
    combination of the other parameters, except those that `pool` averages over. `ignore` names
    parameters that cannot matter at the first level, so that one baseline serves all their levels.

    `difference` lies between `low` and `high`, and `sd` is its spread over `seeds`. `relative` is
    the difference over the size of `mean_first`. `p` is the paired t-test's, and `p_corrected`
    treats the rows of this table as one family. Intervals are not corrected.
    """
    pairs = Pairs(ds, parameter, first, second, ignore)
    samples = pairs.samples(pool)
    parts = []
    for name, values in values_at(pairs.runs, outputs(ds, metrics), step).items():
        before, after = map(samples.arrange, pairs.split(name, values))
        parts.append(pairs.label(samples.keys, name).assign(**compare(before, after, confidence)))
    frame = pd.concat(parts, ignore_index=True)
    return frame.assign(p_corrected=correct(frame["p"], correction))


def compare(first: Floats, second: Floats, confidence: float) -> dict[str, Any]:
    """The numeric columns of `effect`, for two matched samples [row, seed]."""
    change = mean_interval(second - first, confidence)
    with np.errstate(invalid="ignore", divide="ignore"):
        start = np.nansum(first, axis=1) / change.seeds
        divisor = np.where(start == 0, np.nan, start)[:, None]
    # The ratio to first order in each seed's values, so that the divisor's noise counts too.
    linear = second - first - change.mean[:, None] * (first / divisor - 1)
    ratio = mean_interval(linear / np.abs(divisor), confidence)
    return {
        "seeds": change.seeds,
        "mean_first": start,
        "mean_second": start + change.mean,
        "difference": change.mean,
        "low": change.low,
        "high": change.high,
        "sd": change.sd,
        "relative": ratio.mean,
        "relative_low": ratio.low,
        "relative_high": ratio.high,
        "p": change.p,
    }


def versus_baseline(ds: xr.Dataset, metrics: Names | None = None, **options: Any) -> pd.DataFrame:
    """The effect of each recommender against none. The options are those of `effect`.

    One baseline serves every `t_activate`, since without a recommender nothing is activated.
    """
    options.setdefault("ignore", [name for name in parameters(ds) if name == "t_activate"])
    return effect(ds, metrics, "recommender", "none", **options)


def seeds_needed(
    effects: pd.DataFrame,
    *,
    difference: float | None = None,
    relative: float | None = None,
    power: float = 0.8,
    alpha: float = 0.05,
) -> pd.DataFrame:
    """A pilot's table from `effect`, with the seeds that would detect an effect of a given size.

    The size is a `difference`, or is `relative` to the first level's mean. The pilot supplies only
    the noise. For a family of tests, divide `alpha` by their number.
    """
    if (difference is None) == (relative is None) or not (difference or relative):
        raise InputError("give the size to detect, other than 0, as difference= or as relative=")
    if not 0 < alpha < power < 1:
        raise InputError(f"alpha ({alpha}) and power ({power}) must rise from 0 to 1 in that order")
    size = effects["mean_first"] * relative if relative else difference or 0
    needed = [_seeds_for(each, power, alpha) for each in (size / effects["sd"]).abs()]
    return effects.assign(seeds_needed=pd.array(needed, dtype="Int64"))


def _seeds_for(standardised: float, power: float, alpha: float) -> int | None:
    from scipy.stats import nct, norm, t  # slow to import, and `effect` does without it

    def power_with(seeds: int) -> float:
        critical, shift = t.isf(alpha / 2, seeds - 1), standardised * math.sqrt(seeds)
        return float(np.nansum(nct.sf(critical, seeds - 1, [shift, -shift])))

    if not 0 < standardised < math.inf:
        return None
    # A normal test at twice the level needs fewer, so this is a floor for the search.
    low = max(1, int(((norm.isf(alpha) + norm.ppf(power)) / standardised) ** 2))
    high = low + 1
    while power_with(high) < power:
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if power_with(middle) < power else (low, middle)
    return high
