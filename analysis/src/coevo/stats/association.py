"""How metrics move together."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import stdtr

from coevo.design import Names, checked, column, outputs, parameters
from coevo.errors import InputError
from coevo.stats.intervals import (
    JACKKNIFE_GROUPS,
    Correction,
    Floats,
    correct,
    jackknife,
    student_critical,
)
from coevo.stats.samples import Pool, configurations, finished, kept_apart
from coevo.tables import Step, values_at

_NEARLY_ONE = 1 - 1e-15


def correlations(
    ds: xr.Dataset,
    metrics: Names | None = None,
    *,
    step: Step | Iterable[int] = None,
    pool: Pool = False,
    confidence: float = 0.95,
    correction: Correction = "holm",
) -> pd.DataFrame:
    """Pearson's `r` for each pair of metrics, across the seeds of each configuration.

    A numeric parameter may be among `metrics`. Pooling parameters, or giving a range of steps, adds
    those runs or steps as observations, so `r` then also reflects what they share, such as growth
    over time. The interval and `p` come from leaving out whole seeds, on Fisher's scale.
    """
    runs = finished(ds)
    numeric = [name for name in parameters(runs) if column(runs, name).dtype != object]
    names = outputs(runs) if metrics is None else checked(metrics, [*runs, *numeric], "metric")
    if len(names) < 2:
        raise InputError("a correlation needs two metrics")
    single = isinstance(step, xr.DataArray) or not isinstance(step, Iterable)
    steps: list[Any] = [step] if single else list(step)  # type: ignore[arg-type]
    values = np.transpose(
        [list(values_at(runs, names, each).values()) for each in steps], (2, 0, 1)
    )
    one, other = (np.array(names)[each] for each in np.triu_indices(len(names), 1))
    parts = []
    for key, members in configurations(runs, kept_apart(runs, pool)):
        seeds = column(runs, "seed")[members].repeat(len(steps))
        tests = _correlate(values[members].reshape(-1, len(names)), seeds, confidence)
        parts.append(pd.DataFrame({**key, "metric": one, "other": other, **tests}))
    frame = pd.concat(parts, ignore_index=True)
    return frame.assign(p_corrected=correct(frame["p"], correction))


def _correlate(values: Floats, seeds: Any, confidence: float) -> dict[str, Any]:
    frame, upper = pd.DataFrame(values), np.triu_indices(values.shape[1], 1)

    def fisher(kept: Any) -> Floats:
        r = frame[kept].corr(min_periods=3).to_numpy()[upper]
        return np.asarray(np.arctanh(r.clip(-_NEARLY_ONE, _NEARLY_ONE)))

    z, low, high = jackknife(fisher, seeds, confidence)
    count = len(np.unique(seeds))
    degrees = min(count, JACKKNIFE_GROUPS) - 1
    with np.errstate(invalid="ignore", divide="ignore"):
        t = z / (high - z) * student_critical([degrees], confidence)
    p = 2 * stdtr(degrees, -np.abs(t))
    return {"seeds": count, "r": np.tanh(z), "low": np.tanh(low), "high": np.tanh(high), "p": p}
