"""The recognition model's three pictures. Each needs runs that differ only in what it shows, and
in the parameters in `pool`."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from coevo.design import require_alike, varied
from coevo.errors import InputError
from coevo.plots import style
from coevo.plots.matrix import draw_matrix
from coevo.recognition import tables
from coevo.stats.samples import Pool
from coevo.text import show_level

_LOOKS = {
    "right": ("the truth", style.COLOURS[0]),
    "none": ("none", "#cccccc"),
    "cannot_tell": ("cannot tell", style.COLOURS[4]),
    "other": ("another recommender", style.COLOURS[1]),
}


def plot_matrix(ds: xr.Dataset, *, pool: Pool = (), ax: Axes | None = None) -> Axes:
    """The truth × hypothesis matrix, as each hypothesis's gain over `none`.

    Losses differ far more between truths than within a row, which is where the evidence is.
    """
    losses = tables.matrix(ds, pool=pool)
    gains = 1000 * losses.rsub(losses["none"], axis=0)
    return draw_matrix(
        gains, ax=ax, label="mean held-out loss below that of none, in thousandths", diverging=True
    )


def plot_rates(ds: xr.Dataset, *, pool: Pool = (), ax: Axes | None = None) -> Axes:
    """The share of each verdict, with the 95% interval of the right one.

    There is a bar for each truth and each combination of what else varies and is not pooled.
    """
    table = tables.rates(ds, pool=pool)
    others = [*tables.settings(ds, pool), *{"exposure_scale"}.intersection(varied(ds))]
    ax = style.axes(ax, 7, 1.6 + 0.32 * len(table))
    places, left = np.arange(len(table)), np.zeros(len(table))
    for outcome, (label, colour) in _LOOKS.items():
        ax.barh(places, table[outcome], 0.7, left, color=colour, label=label)
        left += table[outcome]
    nameable = table[table["truth"].isin(tables.hypotheses(ds))]
    ax.hlines(nameable.index, nameable["right_low"], nameable["right_high"], "black")
    labels = [
        ", ".join([row["truth"], *(f"{name} {show_level(row[name])}" for name in others)])
        + f" ({row['runs']})"
        for row in table.to_dict("records")
    ]
    ax.set_yticks(places, [style.literal(label) for label in labels])
    ax.set(
        xlim=(0, 1), ylim=(len(table) - 0.5, -0.5), xlabel="share of runs", ylabel="truth (runs)"
    )
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(visible=False, axis="y")
    ax.legend(
        title="verdict",
        ncols=4,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize=9,
    )
    return ax


def plot_power(ds: xr.Dataset, *, pool: Pool = (), ax: Axes | None = None) -> Axes:
    """How often each recommender was named, with 95% intervals, against the effect planted."""
    require_alike(tables.settings(ds, pool))
    table = tables.planted_rates(ds, pool)
    if table.empty:
        raise InputError("a power curve needs runs whose truth is one of the recommenders compared")
    ax = style.axes(ax, 7)
    suspects = tables.hypotheses(ds)[1:]
    for truth, colour in zip(suspects, style.colours(len(suspects)), strict=True):
        if len(rows := table[table["truth"] == truth]):
            effect = rows["planted_effect"]
            ax.fill_between(
                effect, rows["right_low"], rows["right_high"], color=colour, alpha=0.12, lw=0
            )
            ax.plot(effect, rows["right"], "o-", color=colour, label=truth, ms=4)
    ax.set(ylim=(-0.03, 1.03), ylabel="runs that name the truth")
    ax.set_xlabel("log-odds that one exposure adds (varied by exposure_scale)")
    ax.set_xlim(left=min(0, table["planted_effect"].min()))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    style.legend(ax, "truth")
    return ax
