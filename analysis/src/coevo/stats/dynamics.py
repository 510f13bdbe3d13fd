"""Whether the dynamics settle, and whether they return after a push."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from coevo.design import Names, checked, column, outputs, varied
from coevo.errors import InputError
from coevo.stats.intervals import Floats, jackknife, mean_interval
from coevo.stats.levels import series_of
from coevo.stats.samples import configurations, finished, kept_apart


def convergence(
    ds: xr.Dataset, tolerances: Mapping[str, float], *, confidence: float = 0.95
) -> pd.DataFrame:
    """For each metric, the step from which its change per step stays under its tolerance.

    A step's change is the mean over seeds of its size. `settles_at` is NaN if the last is still too
    large. Small steps can add up, so `drift` is the signed change per step over the last quarter of
    the run: a metric whose drift has an interval that excludes zero has not converged.
    """
    runs = finished(ds)
    rows = []
    for metric, tolerance in tolerances.items():
        series = series_of(runs, metric)
        for key, members in configurations(runs, varied(runs)):
            measured = np.isfinite(series[members]).any(axis=0)
            if measured.sum() < 2:
                raise InputError(f"{metric} was measured at fewer than two steps")
            steps, paths = column(runs, "step")[measured], series[members][:, measured]
            outcome = _settling(steps, paths, tolerance, confidence)
            rows.append({**key, "metric": metric, "tolerance": tolerance, **outcome})
    return pd.DataFrame(rows)


def _settling(steps: Any, paths: Floats, tolerance: float, confidence: float) -> dict[str, Any]:
    change = pd.DataFrame(np.abs(np.diff(paths)) / np.diff(steps)).mean().to_numpy()
    calm = np.logical_and.accumulate(change[::-1] < tolerance)[::-1]
    late = (len(steps) - 1) * 3 // 4
    drift = mean_interval((paths[:, -1] - paths[:, late]) / (steps[-1] - steps[late]), confidence)
    return {
        "seeds": drift.seeds[0],
        "settles_at": steps[calm.argmax()] if calm[-1] else np.nan,
        "last_change": change[-1],
        "drift": drift.mean[0],
        "low": drift.low[0],
        "high": drift.high[0],
    }


def stability(
    ds: xr.Dataset,
    metrics: Names,
    *,
    perturbed: Names = (),
    steps: Iterable[int] | None = None,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """The Jacobian of the metrics' dynamics, and `radius`, its largest eigenvalue in size.

    Below 1, small pushes die away. `jacobian[i, j]` is the least-squares response of metric i at
    the next step to a deviation of metric j, over `steps` (by default all). A deviation is from
    the mean of the runs that share a seed and differ in the `perturbed` parameters, which should
    be starting conditions. Without those it is from the mean over seeds; a lasting difference
    between seeds, such as their populations, then reads as a radius near 1.
    """
    runs = finished(ds)
    names, pushes = outputs(runs, metrics), checked(perturbed, varied(runs), "varied parameter")
    states = np.stack([series_of(runs, name) for name in names], axis=-1)
    numbers = column(runs, "step")
    used = (np.diff(numbers) == 1) & np.isin(numbers[:-1], numbers if steps is None else [*steps])
    rows = []
    for key, members in configurations(runs, kept_apart(runs, pushes)):
        seeds = column(runs, "seed")[members]
        deviations = states[members]
        for group in [seeds == each for each in np.unique(seeds)] if pushes else [slice(None)]:
            deviations[group] -= deviations[group].mean(axis=0)
        before, after = deviations[:, :-1][:, used], deviations[:, 1:][:, used]
        rows.append({**key, **_fit_jacobian(before, after, seeds, confidence)})
    return pd.DataFrame(rows)


def _fit_jacobian(before: Floats, after: Floats, seeds: Any, confidence: float) -> dict[str, Any]:
    whole = np.isfinite(before + after).all(axis=-1)

    def jacobian(kept: Any) -> Floats:
        chosen = whole & kept[:, None]
        fitted, _, rank, _ = np.linalg.lstsq(before[chosen], after[chosen], rcond=None)
        if rank < len(fitted):
            raise InputError(
                "the runs do not deviate in every metric at consecutive steps, so there is no "
                "Jacobian: add seeds or perturbations, or set measure_every to 1"
            )
        return np.asarray(fitted.T)

    def radius(kept: Any) -> float:
        return float(np.abs(np.linalg.eigvals(jacobian(kept))).max())

    value, low, high = map(float, jackknife(radius, seeds, confidence))
    fitted = jacobian(np.ones(len(seeds), dtype=bool))
    count = len(np.unique(seeds))
    return {"seeds": count, "radius": value, "low": low, "high": high, "jacobian": fitted}
