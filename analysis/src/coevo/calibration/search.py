"""Find where noisy errors vanish, within the unit cube. It knows nothing of the model.

CMA-ES finds the valley with few seeds for each trial. Its last steps would be lost in their noise,
so Gauss–Newton steps on many seeds finish the job. Independent searches go in step, so that one
batch of runs holds the trials of them all.
"""

import math
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.optimize import lsq_linear

from coevo.study import Floats

# From positions [point, parameter] and a number of seeds never used before, to the relative
# errors [point, seed, target], which are NaN where a metric is undefined.
Errors = Callable[[Floats, int], Floats]

_UNDEFINED_ERROR = 10.0
_FIRST_SPREAD = 0.25
_GENERATIONS_FITTED = 4
_STEP_SHARES = np.array([0, 0.4, 1])
_LONGEST_STEP = 0.15
_PRIOR_PRECISION = 12  # of a uniform distribution on 0 to 1


def seed_mean(errors: Floats) -> Floats:
    """The mean over the seeds that define a value; NaN if none does."""
    return np.asarray(np.ma.masked_invalid(errors).mean(axis=1).filled(np.nan))


def misses(errors: Floats) -> Floats:
    """The mean errors, [point, target], where a metric that is undefined is far off."""
    return np.nan_to_num(seed_mean(errors), nan=_UNDEFINED_ERROR)


def mean_error(missed: Floats) -> Floats:
    """What a search makes small. Squares would drive it from any cliff that a target lies on."""
    return np.asarray(np.abs(missed).mean(axis=-1))


def evolve(
    errors: Errors, starts: Floats, seeds: int, tolerance: float, random: np.random.Generator
) -> Iterator[tuple[Floats, float]]:
    """After each generation, every search's best guess, and the least mean error of a trial."""
    searches = [_Search(start, tolerance, random) for start in starts]
    while True:
        missed = misses(errors(np.concatenate([each.ask() for each in searches]), seeds))
        for each, its_own in zip(searches, np.split(missed, len(searches)), strict=True):
            each.tell(its_own)
        yield np.array([each.guess for each in searches]), float(mean_error(missed).min())


class _Search:
    """CMA-ES sees one loss for each trial, and alone it stalls where a metric is flat, as
    retention is until users start to leave. So each generation also gets the Gauss–Newton step of
    a linear fit to the latest trials, which uses what every target says."""

    def __init__(self, start: Floats, tolerance: float, random: np.random.Generator) -> None:
        self.guess, self._tolerance = start, tolerance
        self._strategy = _strategy(start, random)
        self._asked: list[Floats] = []
        self._recent: deque[Floats] = deque(maxlen=_GENERATIONS_FITTED)  # positions, then misses

    def ask(self) -> Floats:
        self._asked = self._strategy.ask()
        return np.array(self._asked)[:, : len(self.guess)]

    def tell(self, missed: Floats) -> None:
        size, strategy = len(self.guess), self._strategy
        strategy.tell(self._asked, mean_error(missed).tolist())
        hint = np.array(strategy.result.xfavorite)
        self.guess = hint[:size].copy()
        self._recent.append(np.column_stack([np.array(self._asked)[:, :size], missed]))
        positions, seen = np.hsplit(np.concatenate(self._recent), [size])
        if len(positions) > 2 * size:
            terms = np.column_stack([np.ones(len(positions)), positions - self.guess])
            plane = np.linalg.lstsq(terms, seen, rcond=None)[0]
            hint[:size] += _step(self.guess, plane[0], plane[1:].T, self._tolerance)
            strategy.inject([strategy.boundary_handler.inverse(hint.clip(0, 1))], force=True)


def _strategy(start: Floats, random: np.random.Generator) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import cma  # slow to load

    start = np.resize(start, max(len(start), 2))  # cma needs two dimensions; a spare does no harm
    options = {
        "bounds": [0, 1],
        "popsize": 6 + math.floor(4 * math.log(len(start))),
        "randn": lambda *shape: random.standard_normal(shape),
        "seed": np.nan,  # leaves NumPy's global generator alone
        "verbose": -9,
    }
    return cma.CMAEvolutionStrategy(start, _FIRST_SPREAD, options)


def slopes(errors: Errors, centres: Floats, reach: Floats, seeds: int) -> Floats:
    """Each error's slope along each parameter, as [centre, seed, target, parameter]."""
    count, size = centres.shape
    ends = np.clip([centres[:, None] + sign * np.diag(reach) for sign in (-1, 1)], 0, 1)
    low, high = errors(ends.reshape(-1, size), seeds).reshape(2, count, size, seeds, -1)
    lengths = np.sum(ends[1] - ends[0], axis=-1)
    return np.asarray(np.moveaxis((high - low) / lengths[..., None, None], 1, -1))


def refine(
    errors: Errors, centres: Floats, missed: Floats, slope: Floats, tolerance: float, seeds: int
) -> tuple[Floats, Floats]:
    """Take as much of a Gauss–Newton step from each centre as helps. Returns it and its misses."""
    count, size = centres.shape
    gradients = np.nan_to_num(seed_mean(slope))
    steps = np.array(
        [_step(*each, tolerance) for each in zip(centres, missed, gradients, strict=True)]
    )
    trials = np.clip(centres[:, None] + _STEP_SHARES[:, None] * steps[:, None], 0, 1)
    after = misses(errors(trials.reshape(-1, size), seeds)).reshape(count, len(_STEP_SHARES), -1)
    best = np.arange(count), mean_error(after).argmin(axis=1)
    return trials[best], after[best]


def _step(centre: Floats, missed: Floats, gradient: Floats, tolerance: float) -> Floats:
    """The damping leaves alone what the targets leave free, which keeps the fits apart."""
    damping = tolerance * math.sqrt(_PRIOR_PRECISION) * np.eye(len(centre))
    limits = np.maximum(-centre, -_LONGEST_STEP), np.minimum(1 - centre, _LONGEST_STEP)
    wanted = np.concatenate([-missed, np.zeros(len(centre))])
    return np.asarray(lsq_linear(np.vstack([gradient, damping]), wanted, limits).x)


def freedom(slope: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """The share of each parameter's range that targets known to within `tolerance` leave open.

    First when the other parameters may make up for it, then when they are held. It is the ratio
    of posterior to prior standard deviation, in the model made linear by `slope`, which is
    [seed, target, parameter]. A slope within three standard errors of 0 is noise, and counts as 0.
    """
    defined = np.ma.masked_invalid(slope)
    mean, noise = defined.mean(axis=0), defined.std(axis=0, ddof=1) / math.sqrt(len(slope))
    gradient = np.where((abs(mean) > 3 * noise).filled(False), mean.filled(0), 0) / tolerance
    precision = gradient.T @ gradient / _PRIOR_PRECISION + np.eye(gradient.shape[1])
    return np.sqrt(np.diag(np.linalg.inv(precision))), 1 / np.sqrt(np.diag(precision))
