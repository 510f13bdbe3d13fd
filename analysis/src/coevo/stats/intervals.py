"""Intervals and tests. The unit of every one is the seed, since runs that share one are alike."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit
from statsmodels.stats.multitest import multipletests

from coevo.errors import InputError, check_name

Floats = NDArray[np.float64]
Correction = Literal["holm", "bonferroni", "none"]

RESAMPLES = 1999
# With fewer seeds, too many resamples repeat one value; with more, Student's t gives the same.
BOOTSTRAP_SEEDS = range(10, 1001)
JACKKNIFE_GROUPS = 50
_ROWS_AT_ONCE = 1024


class Means(NamedTuple):
    """One entry for each row of a sample. `p` is the two-sided t-test of a zero mean."""

    seeds: NDArray[np.intp]
    mean: Floats
    sd: Floats
    low: Floats
    high: Floats
    p: Floats


def mean_interval(sample: ArrayLike, confidence: float = 0.95) -> Means:
    """The mean of each row of `sample[row, seed]`, leaving out NaN, and its interval.

    The interval is the symmetric bootstrap-t, which keeps its coverage at 10 or 20 seeds, where the
    percentile bootstrap does not. It is Student's outside BOOTSTRAP_SEEDS, and where so many values
    are equal that the bootstrap's is unbounded. The same values always give the same interval.
    """
    values = np.atleast_2d(np.asarray(sample, dtype=float))
    present = np.isfinite(values)
    seeds = present.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.where(present, values, 0).sum(axis=1) / seeds
        centred = np.where(present, values - mean[:, None], 0)
        sd = np.sqrt((centred**2).sum(axis=1) / np.where(seeds > 1, seeds - 1, np.nan))
        error = sd / np.sqrt(seeds)
        t = np.where((mean == 0) & (sd == 0), 0, mean / error)
    critical = student_critical(seeds - 1, confidence)
    for count in set(seeds.tolist()).intersection(BOOTSTRAP_SEEDS):
        alike = np.flatnonzero((seeds == count) & (sd > 0))
        for start in range(0, len(alike), _ROWS_AT_ONCE):
            rows = alike[start : start + _ROWS_AT_ONCE]
            standard = centred[rows][present[rows]].reshape(-1, count) / sd[rows, None]
            resampled = _bootstrap_critical(standard, confidence)
            critical[rows] = np.where(np.isfinite(resampled), resampled, critical[rows])
    margin = critical * error
    return Means(seeds, mean, sd, mean - margin, mean + margin, 2 * stdtr(seeds - 1, -np.abs(t)))


def student_critical(degrees: ArrayLike, confidence: float) -> Floats:
    """How many standard errors a two-sided interval reaches; NaN without a degree of freedom."""
    if not 0 < confidence < 1:
        raise InputError(f"confidence must lie between 0 and 1, such as 0.95, not {confidence}")
    distinct, place = np.unique(degrees, return_inverse=True)
    return np.asarray(stdtrit(distinct.astype(float), (1 + confidence) / 2)[place])


def _bootstrap_critical(standard: Floats, confidence: float) -> Floats:
    count = standard.shape[1]
    shares = _resample_shares(count)
    squared_means = (standard @ shares) ** 2
    variances = standard**2 @ shares - squared_means
    with np.errstate(invalid="ignore", divide="ignore"):
        squared_t = np.where(variances > 1e-12, squared_means * (count - 1) / variances, np.inf)
    rank = min(int(np.ceil(confidence * (RESAMPLES + 1))), RESAMPLES) - 1
    return np.asarray(np.sqrt(np.partition(squared_t, rank, axis=1)[:, rank]))


@lru_cache(maxsize=4)
def _resample_shares(count: int) -> Floats:
    """[seed, resample]: the share of each resample that is each seed."""
    draws = np.random.default_rng(count).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return np.asarray(draws.T / count)


def jackknife(
    statistic: Callable[[NDArray[np.bool_]], ArrayLike],
    seeds: ArrayLike,
    confidence: float = 0.95,
    fewest: int | None = None,
) -> tuple[Floats, Floats, Floats]:
    """A smooth statistic, and the two ends of its interval from leaving out whole seeds.

    `statistic` gets a mask over the observations, whose seeds are `seeds`. Many seeds are left out
    in JACKKNIFE_GROUPS groups. If part of the data rests on fewer seeds, `fewest` says how many.
    """
    distinct, place = np.unique(seeds, return_inverse=True)
    count = min(len(distinct), JACKKNIFE_GROUPS)
    estimate = np.asarray(statistic(np.ones(len(place), dtype=bool)), dtype=float)
    degrees = min(count, fewest or count) - 1
    if degrees < 1:
        return estimate, estimate * np.nan, estimate * np.nan
    partial = np.array([statistic(place % count != group) for group in range(count)])
    margin = student_critical([degrees], confidence)[0] * np.sqrt(count - 1) * partial.std(axis=0)
    return estimate, estimate - margin, estimate + margin


def correct(p: ArrayLike, method: Correction = "holm") -> Floats:
    """The p-values corrected for being one family of tests. NaN is no test."""
    check_name(method, ("holm", "bonferroni", "none"), "correction")
    corrected: NDArray[Any] = np.array(p, dtype=float)
    tested = np.isfinite(corrected)
    if method != "none" and tested.sum() > 1:
        corrected[tested] = multipletests(corrected[tested], method=method)[1]
    return corrected
