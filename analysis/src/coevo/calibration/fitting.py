"""A calibration from start to end: search, judge on fresh seeds, and write the sweep."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coevo import engine
from coevo.calibration import search
from coevo.calibration.problem import Problem, Target, local_users, read_problem
from coevo.calibration.trials import Trials
from coevo.calibration.validation import distributions, ks_distances
from coevo.design import column
from coevo.errors import InputError
from coevo.importers.files import read_imported
from coevo.networks import network
from coevo.program import PathLike
from coevo.study import Floats, write_sweep

# Each stage's seeds: a multiple of a trial's, and the fewest.
_SLOPE_SEEDS, _REFINING_SEEDS, _JUDGING_SEEDS, _FRESH_SEEDS = (8, 4), (40, 8), (16, 12), (100, 20)
_NETWORK_SEEDS = 10
_FIRST_SEARCH_SEED = 1_000_000  # lower ones are fresh, so a sweep of the fits never meets these
_REFINEMENTS = 2
_REFINING_REACH, _JUDGING_REACH = 0.08, 0.15


@dataclass(frozen=True)
class Calibration:
    """The equally good fits, numbered from 1 with the best first, and how good they are."""

    fits: pd.DataFrame  # by fit: the parameters' values
    errors: pd.DataFrame  # by fit and target, on fresh seeds
    parameters: pd.DataFrame  # by parameter: its range, and whether the targets determine it
    distances: pd.DataFrame  # by fit: Kolmogorov–Smirnov distances from `graph`; or empty
    searches: int
    fresh_seeds: int
    tolerance: float
    sweep: Path

    def mean_error(self, *, held_out: bool = False) -> "pd.Series[float]":
        """Each fit's mean absolute relative error; NaN if a metric was undefined."""
        errors = self.errors[self.errors["held_out"] == held_out]
        return errors["error"].abs().groupby(errors["fit"]).agg(lambda each: each.to_numpy().mean())


def calibrate(
    study: Mapping[str, Any] | PathLike,
    folder: PathLike,
    *,
    ranks: int | None = None,
    launcher: Sequence[str] = (),
    progress: Callable[[str], object] = lambda _: None,
) -> Calibration:
    """Fit a calibration file, or the same content as a dict, and write `folder`/fitted.yaml.

    The same call resumes. `ranks` and `launcher` are those of `coevo.run`.
    """
    problem, folder = read_problem(study), Path(folder)
    run = functools.partial(engine.run, ranks=ranks, launcher=launcher, progress=False)
    trials = Trials(problem, folder / "trials", run)
    fits, parameters = problem.start[None], pd.DataFrame()
    if problem.space.ranges:
        fits, slope = _search(problem, trials, progress)
        parameters = _judge_parameters(problem, fits, slope)
    progress("judging on fresh seeds")
    fresh = range(problem.search.seeds_times(*_FRESH_SEEDS))
    numbers = pd.RangeIndex(1, len(fits) + 1, name="fit")
    result = Calibration(
        pd.DataFrame([problem.space.point(fit) for fit in fits], numbers),
        _judge_errors(problem, trials, fits, fresh),
        parameters,
        pd.DataFrame(_distances(problem, trials, fits), numbers),
        problem.search.fits,
        len(fresh),
        problem.tolerance,
        folder / "fitted.yaml",
    )
    comment = "Written by `coevo calibrate`. The points are equally good fits, the best first."
    write_sweep(result.sweep, problem.sweep(fits), comment)
    return result


def _relative_errors(values: Floats, targets: Sequence[Target]) -> Floats:
    return (values - [each.value for each in targets]) / [each.scale for each in targets]


def _search(
    problem: Problem, trials: Trials, progress: Callable[[str], object]
) -> tuple[Floats, Floats]:
    """The equally good fits, the best first, and the slopes at the best."""
    plan, next_seed = problem.search, _FIRST_SEARCH_SEED

    def errors(positions: Floats, seed_count: int) -> Floats:
        nonlocal next_seed
        seeds = range(next_seed, next_seed + seed_count)
        next_seed = seeds.stop
        return _relative_errors(trials.measure(positions, seeds, problem.targets), problem.targets)

    random = np.random.default_rng(plan.seed)
    fits = np.vstack([problem.start, random.uniform(0.1, 0.9, (plan.fits - 1, len(problem.start)))])
    generations = search.evolve(errors, fits, plan.seeds_times(1), problem.tolerance, random)
    for generation, (guesses, least) in enumerate(islice(generations, plan.generations), 1):
        progress(f"generation {generation} of {plan.generations}: best trial is off by {least:.1%}")
        fits = guesses
    progress("refining")
    fits = _refine(problem, errors, fits)
    reach, seeds = _reach(problem, _JUDGING_REACH), plan.seeds_times(*_JUDGING_SEEDS)
    return fits, search.slopes(errors, fits[:1], reach, seeds)[0]


def _refine(problem: Problem, errors: search.Errors, fits: Floats) -> Floats:
    few, many = (problem.search.seeds_times(*each) for each in (_SLOPE_SEEDS, _REFINING_SEEDS))
    measured = errors(fits, many)
    _check_defined(problem.targets, measured)
    missed = search.misses(measured)
    for _ in range(_REFINEMENTS):
        slope = search.slopes(errors, fits, _reach(problem, _REFINING_REACH), few)
        fits, missed = search.refine(errors, fits, missed, slope, problem.tolerance, many)
    mean = search.mean_error(missed)
    return fits[np.argsort(mean)[: np.sum(mean <= mean.min() + problem.tolerance)]]


def _reach(problem: Problem, share: float) -> Floats:
    """How far to each side a slope is taken: at least to the next whole number, where it counts."""
    return np.maximum([each.whole / (each.high - each.low) for each in problem.space.ranges], share)


def _check_defined(targets: Sequence[Target], errors: Floats) -> None:
    for at, target in enumerate(targets):
        if np.isnan(errors[..., at]).all():
            raise InputError(f"no run has a value of {target.name}; does it need a recommender?")


def _judge_parameters(problem: Problem, fits: Floats, slope: Floats) -> pd.DataFrame:
    together, alone = search.freedom(slope, problem.tolerance)
    together = np.maximum(together, np.ptp(fits, axis=0))  # other fits may lie in other valleys
    verdict = np.select(
        [alone > 0.5, together > 1 / 3, np.abs(fits[0] - 0.5) > 0.49],
        ["undetermined: little effect", "undetermined: others make up for it", "at a bound"],
        "determined",
    )
    ranges = problem.space.ranges
    return pd.DataFrame(
        {
            "from": [each.low for each in ranges],
            "to": [each.high for each in ranges],
            "open": together,
            "verdict": verdict,
        },
        pd.Index([each.name for each in ranges], name="parameter"),
    )


def _judge_errors(problem: Problem, trials: Trials, fits: Floats, seeds: range) -> pd.DataFrame:
    targets = [*problem.targets, *problem.held_out]
    values = trials.measure(fits, seeds, targets)
    tables = []
    for fit, runs in enumerate(map(pd.DataFrame, values), 1):
        table = {
            "fit": fit,
            "metric": [each.name for each in targets],
            "held_out": np.arange(len(targets)) >= len(problem.targets),
            "target": [each.value for each in targets],
            "simulated": runs.mean(),
            "error": _relative_errors(runs.mean().to_numpy(float), targets),
            "standard_error": runs.sem() / [each.scale for each in targets],
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)


def _distances(problem: Problem, trials: Trials, fits: Floats) -> list[dict[Any, float]]:
    """For each fit, the mean distances between the real graph and its final networks."""
    if problem.graph is None:
        return []
    real = distributions(
        read_imported(problem.graph, "network", "ties"), local_users(problem.graph)
    )
    start, means = problem.space.base.get("network"), []
    for fit in fits:
        with trials.with_networks(fit, range(_NETWORK_SEEDS)) as ds:
            graphs = (network(ds, run) for run in column(ds, "run"))
            simulated = (
                distributions(
                    list(each.edges), local_users(start) if start else np.full(len(each), True)
                )
                for each in graphs
            )
            means.append(
                pd.DataFrame(ks_distances(real, each) for each in simulated).mean().to_dict()
            )
    return means
