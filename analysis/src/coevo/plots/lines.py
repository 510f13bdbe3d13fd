"""Means and their intervals along an axis: time, a parameter, or size."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from coevo import stats
from coevo.design import Names, checked, parameters
from coevo.errors import InputError
from coevo.plots import style
from coevo.stats.curves import Law
from coevo.stats.samples import Pool, kept_apart
from coevo.tables import Step
from coevo.text import show_interval, show_level, show_names

MOST_LINES = 12
_MOST_TICKS = 8


def trajectories(
    ds: xr.Dataset,
    metric: str,
    by: Names | None = None,
    *,
    pool: Pool = False,
    ax: Axes | None = None,
) -> Axes:
    """A metric's mean over time, with its pointwise 95% interval.

    There is a line for each level of `by`, which defaults to all that varies and is not pooled.
    """
    by, pool = _split(ds, by, pool)
    frame = stats.trajectory(ds, metric, pool=pool)
    style.require_only(frame, by)
    lines = list(_lines(frame, by))
    ax = style.axes(ax)
    for label, colour, line in lines:
        style.band(ax, line, colour, label)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return _finish(ax, ds, metric, "step", by)


def response(
    ds: xr.Dataset,
    metric: str,
    parameter: str,
    by: Names | None = None,
    *,
    step: Step = None,
    pool: Pool = False,
    ax: Axes | None = None,
) -> Axes:
    """A metric's mean at each level of a parameter, with its 95% interval."""
    by, frame = _means_along(ds, metric, parameter, by, step, pool)
    lines = list(_lines(frame, by))
    ax = style.axes(ax)
    levels = sorted(set(frame[parameter]))
    ordered = frame[parameter].dtype.kind in "if"
    places = dict(zip(levels, levels if ordered else range(len(levels)), strict=True))
    for label, colour, line in lines:
        x = line[parameter].map(places)
        style.points(ax, x, line["mean"], line["low"], line["high"], colour, label, joined=ordered)
    if len(levels) <= _MOST_TICKS or not ordered:
        ax.set_xticks([*places.values()], [style.literal(show_level(each), 12) for each in levels])
    return _finish(ax, ds, metric, style.caption(ds, parameter, style.characters(ax)), by)


def scaling(
    ds: xr.Dataset,
    metric: str,
    size: str = "n_users",
    *,
    law: Law = "power",
    step: Step = None,
    ax: Axes | None = None,
) -> Axes:
    """A metric's mean against size, with the law that `stats.scaling` fits and its slope."""
    by, frame = _means_along(ds, metric, size, None, step, pool=False)
    fits = stats.scaling(ds, metric, size, law=law, step=step).to_dict("records")
    ax = style.axes(ax, 7.5)
    for (label, colour, line), fit in zip(_lines(frame, by), fits, strict=True):
        slope = show_interval(fit["slope"], fit["slope_low"], fit["slope_high"])
        named = f"{label}: {slope}" if by else slope
        style.points(ax, line[size], line["mean"], line["low"], line["high"], colour, named)
        x = np.geomspace(line[size].min(), line[size].max())
        if law == "power":
            ax.plot(x, fit["prefactor"] * x ** fit["slope"], color=colour, lw=1)
        else:
            ax.plot(x, fit["intercept"] + fit["slope"] * np.log(x), color=colour, lw=1)
    style.logarithmic(ax, sorted(set(frame[size])))
    fitted = "exponent" if law == "power" else "slope per ln"
    heading = [f"{', '.join(by)}: {fitted}" if by else fitted]
    return _finish(ax, ds, metric, style.caption(ds, size, style.characters(ax)), heading)


def _split(
    ds: xr.Dataset, by: Names | None, pool: Pool, along: Sequence[str] = ()
) -> tuple[list[str], Pool]:
    """The parameters that get lines, and those that are pooled. True pools all the others."""
    shown = kept_apart(ds, pool, along) if by is None else checked(by, parameters(ds), "parameter")
    if pool is True:
        pool = [name for name in parameters(ds) if name not in (*shown, *along)]
    return shown, pool


def _means_along(
    ds: xr.Dataset, metric: str, parameter: str, by: Names | None, step: Step, pool: Pool
) -> tuple[list[str], pd.DataFrame]:
    by, pool = _split(ds, by, pool, checked(parameter, parameters(ds), "parameter"))
    frame = stats.means(ds, metric, step=step, pool=pool)
    style.require_only(frame, [*by, parameter])
    return by, frame


def _lines(frame: pd.DataFrame, by: list[str]) -> Iterator[tuple[str, str, pd.DataFrame]]:
    groups = list(frame.groupby(by)) if by else [((), frame)]
    if len(groups) > MOST_LINES:
        raise InputError(
            f"{show_names(by)} would make {len(groups)} lines, too many to tell apart: "
            "choose levels with coevo.select, or average over some with pool="
        )
    for (key, line), colour in zip(groups, style.colours(len(groups)), strict=True):
        yield style.literal(", ".join(map(show_level, key)), 30), colour, line


def _finish(ax: Axes, ds: xr.Dataset, metric: str, across: str, by: list[str]) -> Axes:
    ax.set(xlabel=across, ylabel=style.literal(metric))
    style.title(ax, ds, metric)
    if by:
        style.legend(ax, ", ".join(by))
    return ax
