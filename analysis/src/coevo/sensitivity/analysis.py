"""A sensitivity study from start to end: a sweep of the design, then the indices."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coevo import engine
from coevo.program import PathLike
from coevo.sensitivity.methods import METHODS, Method
from coevo.study import Floats, Point, Section, Space, check_sweep, read_space, write_sweep
from coevo.tables import values_at

RESULTS = "runs.h5"

_KEYS = ("model", "base", "vary", "metrics", "method", "samples", "seeds", "seed")
_MOST_RUNS = 2_000_000


@dataclass(frozen=True)
class _Study:
    space: Space
    metrics: Sequence[str]
    method: Method
    design: Floats
    points: Sequence[Point]
    seeds: int

    def write(self, folder: PathLike) -> Path:
        path, sweep = Path(folder, "design.yaml"), self.space.sweep(self.points, self.seeds)
        write_sweep(path, sweep, "Written by `coevo sensitivity`.")
        return path


def write_design(study: Mapping[str, Any] | PathLike, folder: PathLike) -> Path:
    """Write the study's sweep file, for `coevo plan` or `coevo submit`, and return its path."""
    return _read_study(study).write(folder)


def sensitivity(
    study: Mapping[str, Any] | PathLike,
    folder: PathLike,
    *,
    ranks: int | None = None,
    launcher: Sequence[str] = (),
    progress: bool = True,
) -> pd.DataFrame:
    """Run what `folder` lacks of a sensitivity file, or of the same content as a dict.

    Returns a row for each metric and parameter, the strongest first, with each index and the ends
    of its interval. The other arguments are those of `coevo.run`.
    """
    plan = _read_study(study)
    sweep, results = plan.write(folder), Path(folder, RESULTS)
    with engine.run(sweep, results, ranks=ranks, launcher=launcher, progress=progress) as ds:
        rows = plan.space.locate(ds, plan.points, range(plan.seeds))
        values = values_at(ds, list(plan.metrics), None)
    tables = [_indices(plan, metric, values[metric][rows]) for metric in plan.metrics]
    return pd.concat(tables, ignore_index=True)


def _read_study(source: Mapping[str, Any] | PathLike) -> _Study:
    study = Section.load(source).allow(_KEYS)
    space = read_space(study, "vary")
    if not space.ranges:
        study.refuse("vary must give a range for at least one parameter")
    listed = study.values.get("metrics")
    if not listed:
        study.refuse("metrics must name at least one outcome")
    listed = listed if isinstance(listed, list | tuple) else [listed]
    metrics = [study.check(name, space.outputs, "metric") for name in listed]
    name = study.check(study.values.get("method", "morris"), METHODS, "method")
    method, seeds = METHODS[name], study.count("seeds", 4, 1, 10_000)
    most = _MOST_RUNS // (seeds * (len(space.ranges) + 2))
    samples = study.count("samples", method.usual_samples, 2, most)
    if name == "sobol" and samples.bit_count() > 1:
        study.refuse(f"a Sobol sequence needs a power of 2, such as {2 ** samples.bit_length()}")
    design = method.design(len(space.ranges), samples, study.count("seed", 0, 0, 2**31))
    points = [space.point(each) for each in design]
    check_sweep(study, space.sweep(points[:1], 1))
    return _Study(space, metrics, method, design, points, seeds)


def _indices(plan: _Study, metric: str, runs: Floats) -> pd.DataFrame:
    """The indices of the mean over seeds. `runs` is [point, seed]."""
    table = pd.DataFrame({"metric": metric, "parameter": [each.name for each in plan.space.ranges]})
    outcomes = runs.mean(axis=1, dtype=np.float64)
    if undefined := np.isnan(outcomes).sum():
        problem = f"is undefined at {undefined:,} of {len(outcomes):,} points"
    else:
        problem = "" if np.ptp(outcomes) else "is the same at every point"
    if problem:
        warnings.warn(f"{metric} {problem}, so it has no indices", stacklevel=2)
        return table
    for name, (estimate, half_width) in plan.method.indices(plan.design, outcomes).items():
        table[name] = estimate
        if not np.isnan(half_width).all():
            table[f"{name}_low"], table[f"{name}_high"] = (
                estimate - half_width,
                estimate + half_width,
            )
    return table.sort_values(plan.method.ranked_by, ascending=False)
