"""Each method's design in the unit cube, and its indices with 95% bootstrap intervals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from SALib.analyze import morris as morris_analysis
from SALib.analyze import sobol as sobol_analysis
from SALib.sample import morris as morris_sample
from SALib.sample import sobol as sobol_sample

from coevo.study import Floats

# By an index's name: its estimate for each parameter, and the half-width of its interval.
Indices = Mapping[str, tuple[Floats, Floats]]

_RESAMPLES = 500


@dataclass(frozen=True)
class Method:
    """`design` takes the number of parameters and of samples, and a seed. More samples extend it.

    `indices` takes that design and the outcome at each of its points.
    """

    design: Callable[[int, int, int], Floats]
    indices: Callable[[Floats, Floats], Indices]
    usual_samples: int
    ranked_by: str


def _cube(size: int) -> dict[str, Any]:
    return {"num_vars": size, "names": list(map(str, range(size))), "bounds": [[0, 1]] * size}


def _sobol_design(size: int, samples: int, seed: int) -> Floats:
    return np.asarray(sobol_sample.sample(_cube(size), samples, calc_second_order=False, seed=seed))


def _sobol_indices(design: Floats, outcomes: Floats) -> Indices:
    cube = _cube(design.shape[1])
    found = sobol_analysis.analyze(
        cube, outcomes, calc_second_order=False, num_resamples=_RESAMPLES, seed=1
    )
    return {
        "first_order": (found["S1"], found["S1_conf"]),
        "total": (found["ST"], found["ST_conf"]),
    }


def _morris_design(size: int, samples: int, seed: int) -> Floats:
    return np.asarray(morris_sample.sample(_cube(size), samples, seed=seed))


def _morris_indices(design: Floats, outcomes: Floats) -> Indices:
    cube = _cube(design.shape[1])
    found = morris_analysis.analyze(cube, design, outcomes, num_resamples=_RESAMPLES, seed=1)
    no_interval = np.full(design.shape[1], np.nan)
    return {
        "mu_star": (np.asarray(found["mu_star"]), np.asarray(found["mu_star_conf"])),
        "mu": (found["mu"], no_interval),
        "sigma": (found["sigma"], no_interval),
    }


METHODS = {
    "morris": Method(_morris_design, _morris_indices, 32, "mu_star"),
    "sobol": Method(_sobol_design, _sobol_indices, 256, "total"),
}
