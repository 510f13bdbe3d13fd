"""Means over seeds, at one step or at all."""

import numpy as np
import pandas as pd
import xarray as xr

from coevo.design import Names, column, outputs
from coevo.errors import InputError
from coevo.stats.intervals import Floats, mean_interval
from coevo.stats.samples import Pool, finished, samples_of
from coevo.tables import Step, values_at


def means(
    ds: xr.Dataset,
    metrics: Names | None = None,
    *,
    step: Step = None,
    pool: Pool = False,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """The mean of each metric in each configuration, with its interval from `low` to `high`."""
    runs = finished(ds)
    samples = samples_of(runs, pool)
    return pd.concat(
        [
            _summarise(samples.keys.assign(metric=name), samples.arrange(values), confidence)
            for name, values in values_at(runs, outputs(runs, metrics), step).items()
        ],
        ignore_index=True,
    )


def trajectory(
    ds: xr.Dataset, metric: str, *, pool: Pool = False, confidence: float = 0.95
) -> pd.DataFrame:
    """The same for one metric at every step. Intervals are pointwise."""
    runs = finished(ds)
    samples = samples_of(runs, pool)
    sample = np.concatenate([samples.arrange(values) for values in series_of(runs, metric).T])
    keys = pd.DataFrame({"step": column(runs, "step")}).merge(samples.keys, how="cross")
    frame = _summarise(keys[[*samples.keys, "step"]], sample, confidence)
    return frame.sort_values([*samples.keys, "step"], ignore_index=True)


def series_of(runs: xr.Dataset, metric: str) -> Floats:
    """[run, step] of one metric."""
    variable = runs.variables[outputs(runs, metric)[0]]
    if "step" not in variable.dims:
        raise InputError(f"{metric} is not a time series")
    return variable.transpose("run", "step").values.astype(float)


def _summarise(keys: pd.DataFrame, sample: Floats, confidence: float) -> pd.DataFrame:
    columns = mean_interval(sample, confidence)._asdict()
    del columns["p"]
    return keys.assign(**columns)
