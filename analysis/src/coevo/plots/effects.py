"""Effects side by side."""

from itertools import takewhile

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from coevo.errors import InputError
from coevo.plots import style
from coevo.text import show_change, show_setting

SIGNIFICANCE = 0.05
_MOST_ROWS = 120


def forest(effects: pd.DataFrame, *, relative: bool = True, ax: Axes | None = None) -> Axes:
    """A table from `coevo.effect`, or several joined, as points with their intervals.

    Rows of one metric stand together. A point is filled if its corrected p is under 0.05.
    `relative=False` draws the differences in the metric's own units.
    """
    names = (
        ["relative", "relative_low", "relative_high"] if relative else ["difference", "low", "high"]
    )
    rows = effects.dropna(subset=names[0])
    if not 0 < len(rows) <= _MOST_ROWS:
        raise InputError(f"a forest plot takes 1 to {_MOST_ROWS} defined effects, not {len(rows)}")
    heading, changes = _changes(rows)
    series, labels = pd.factorize(changes)
    groups, metrics = pd.factorize(rows["metric"])
    # One metric's changes are listed down the axis; those of several are told apart by colour.
    listed = len(metrics) == 1
    if listed:
        groups, ticks, series, labels = series, labels, np.zeros_like(series), metrics
    else:
        ticks = metrics
    count = len(labels)
    ax = style.axes(ax, 8, 1.5 + len(ticks) * max(0.3, 0.1 + 0.13 * count))
    heights = groups + (series - (count - 1) / 2) * 0.75 / count
    for index, colour in enumerate(style.colours(count)):
        part, y = rows[series == index], heights[series == index]
        ax.hlines(y, part[names[1]], part[names[2]], color=colour, lw=1.6)
        fills = [colour if each < SIGNIFICANCE else "white" for each in part["p_corrected"]]
        ax.scatter(part[names[0]], y, s=24, c=fills, edgecolors=colour, zorder=3)
        ax.plot([], [], "o-", color=colour, ms=4, label=style.literal(labels[index], 36))
    ax.axvline(0, color=style.GREY, lw=1)
    ax.set_yticks(range(len(ticks)), [style.literal(each, 48) for each in ticks])
    ax.set_ylim(len(ticks) - 0.5, -0.5)
    ax.grid(axis="y", visible=False)
    for border in range(1, len(ticks)):
        ax.axhline(border - 0.5, color=style.FAINT, lw=0.6)
    ax.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
    if relative:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    of = f" in {style.literal(metrics[0])}" if listed else ""
    kind = "Relative change" if relative else "Change"
    ax.set_xlabel(f"{kind}{of}, with its interval\n(filled: corrected p < {SIGNIFICANCE})")
    ax.set_title(style.literal(heading), loc="left", fontsize=10)
    if count > 1:
        style.legend(ax, "")
    return ax


def _changes(rows: pd.DataFrame) -> tuple[str, "pd.Series[str]"]:
    """The comparison, if all rows make the same one, and what else tells each row apart."""
    others = list(takewhile(lambda name: name != "metric", rows.columns))
    records = rows.to_dict("records")
    changes = [show_change(row["parameter"], row["first"], row["second"]) for row in records]
    places = [
        show_setting({name: row[name] for name in others if pd.notna(row[name])}) for row in records
    ]
    if len(set(changes)) == 1:
        return changes[0], pd.Series(places)
    labels = [", ".join(filter(None, each)) for each in zip(changes, places, strict=True)]
    return "", pd.Series(labels)
