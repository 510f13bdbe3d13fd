"""How a metric's mean follows a numeric parameter: scaling laws, thresholds and trends."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from coevo.design import Names, checked, column, outputs, parameters, varied
from coevo.errors import InputError, check_name
from coevo.stats.intervals import Correction, Floats, correct, jackknife, mean_interval
from coevo.stats.samples import (
    Pool,
    Samples,
    configurations,
    design_frame,
    finished,
    kept_apart,
    number_rows,
)
from coevo.tables import Step, values_at

Law = Literal["power", "log"]


def scaling(
    ds: xr.Dataset,
    metric: str,
    size: str = "n_users",
    *,
    law: Law = "power",
    step: Step = None,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Fit mean = prefactor × size^slope, or with `law="log"`, mean = intercept + slope × ln size.

    It is least squares on the means at each size (on their logarithms for a power), so each size
    counts equally. There is a row for each combination of the other parameters.
    """
    check_name(law, ("power", "log"), "law")

    def fit(sizes: Floats, means: Floats) -> ArrayLike:
        if len(sizes) < 2 or (sizes <= 0).any() or (law == "power" and (means <= 0).any()):
            return [np.nan] * 3
        x, y = np.log(sizes), np.log(means) if law == "power" else means
        slope, intercept = np.polyfit(x, y, 1)
        return [slope, intercept, slope**2 * x.var() / y.var() if y.var() else np.nan]

    first = "prefactor" if law == "power" else "intercept"
    frame = _fit_curves(ds, metric, size, step, confidence, fit, ["slope", first, "r_squared"])
    if law == "power":
        names = [first, f"{first}_low", f"{first}_high"]
        frame[names] = np.exp(frame[names])
    return frame.drop(columns=["r_squared_low", "r_squared_high"])


def threshold(
    ds: xr.Dataset,
    metric: str,
    parameter: str,
    level: float,
    *,
    step: Step = None,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Where along a parameter a metric's mean first crosses `level`; NaN if it never does.

    It interpolates between the two levels on either side, so it is as fine as the sweep's grid.
    """

    def crossing(settings: Floats, means: Floats) -> ArrayLike:
        for place in np.flatnonzero(np.diff(means > level)):
            share = (level - means[place]) / (means[place + 1] - means[place])
            return [settings[place] + share * (settings[place + 1] - settings[place])]
        return [np.nan]

    return _fit_curves(ds, metric, parameter, step, confidence, crossing, ["threshold"])


def _fit_curves(
    ds: xr.Dataset,
    metric: str,
    parameter: str,
    step: Step,
    confidence: float,
    fit: Callable[[Floats, Floats], ArrayLike],
    names: list[str],
) -> pd.DataFrame:
    runs = finished(ds)
    settings = column(runs, checked(parameter, parameters(runs), "parameter")[0])
    if parameter not in varied(runs) or settings.dtype == object:
        raise InputError(f"this needs {parameter} to take at least two numeric levels")
    (values,) = values_at(runs, outputs(runs, metric), step).values()
    observed = pd.DataFrame({"setting": settings, "value": values, "seed": column(runs, "seed")})
    rows = [
        {**key, "metric": metric, **_fit_curve(observed.iloc[members], confidence, fit, names)}
        for key, members in configurations(runs, kept_apart(runs, [parameter]))
    ]
    return pd.DataFrame(rows)


def _fit_curve(
    observed: pd.DataFrame,
    confidence: float,
    fit: Callable[[Floats, Floats], ArrayLike],
    names: list[str],
) -> Mapping[str, Any]:
    observed = observed.dropna().astype({"value": float})

    def statistic(kept: Any) -> ArrayLike:
        means = observed[kept].groupby("setting")["value"].mean()
        return fit(means.index.to_numpy(float), means.to_numpy())

    counts = observed["setting"].value_counts()
    fewest = min(counts, default=0)
    ends = np.transpose(jackknife(statistic, observed["seed"], confidence, fewest))
    row: dict[str, Any] = {"levels": len(counts), "seeds": fewest}
    for name, triple in zip(names, ends, strict=True):
        row |= dict(zip((name, f"{name}_low", f"{name}_high"), triple, strict=True))
    return row


def trends(
    ds: xr.Dataset,
    metrics: Names | None,
    sampled: Names,
    *,
    step: Step = None,
    pool: Pool = False,
    confidence: float = 0.95,
    correction: Correction = "holm",
) -> pd.DataFrame:
    """For a sampled design: Spearman's `rho` between each sampled parameter and each metric.

    It is taken over the points within each seed, and then averaged. Points that share a seed share
    its luck, so they are not independent evidence.
    """
    runs = finished(ds)
    names = checked(sampled, varied(runs), "varied parameter")
    others = kept_apart(runs, pool, names)
    samples = Samples(design_frame(runs, [*varied(runs), "seed"]), [*others, *names])
    places, keys = number_rows(samples.keys[others])
    parts = []
    for metric, values in values_at(runs, outputs(runs, metrics), step).items():
        sample = samples.arrange(values)
        for name in names:
            settings = samples.keys[name].to_numpy(float)
            rhos = [_spearman(settings[places == row], sample[places == row]) for row in keys.index]
            found = mean_interval(rhos, confidence)
            columns = {
                "seeds": found.seeds,
                "rho": found.mean,
                "low": found.low,
                "high": found.high,
            }
            parts.append(keys.assign(metric=metric, parameter=name, **columns, p=found.p))
    frame = pd.concat(parts, ignore_index=True)
    return frame.assign(p_corrected=correct(frame["p"], correction))


def _spearman(settings: Floats, sample: Floats) -> Floats:
    """For each seed of `sample[point, seed]`, over the points that it has."""
    matching = np.where(np.isfinite(sample), settings[:, None], np.nan)
    return np.asarray(pd.DataFrame(sample).rank().corrwith(pd.DataFrame(matching).rank()), float)
