"""The look that all plots share. It is applied to their axes, never to matplotlib's settings."""

import textwrap
from collections.abc import Sequence
from itertools import takewhile

import matplotlib.pyplot as plt
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from coevo.design import require_alike
from coevo.errors import InputError
from coevo.text import show_names

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
GREY = "#666666"
FAINT = "#e6e6e6"
SEQUENTIAL = "viridis"
DIVERGING = "RdBu_r"


def colours(count: int) -> list[str]:
    """`count` colours: the palette while it lasts, else steps along the sequential map."""
    if count <= len(COLOURS):
        return list(COLOURS[:count])
    scale = plt.get_cmap(SEQUENTIAL)
    return [to_hex(scale(0.9 * index / (count - 1))) for index in range(count)]


def axes(ax: Axes | None = None, width: float = 6.0, height: float = 3.8) -> Axes:
    """`ax` in the shared style; if it is None, the axes of a new figure of this many inches."""
    if ax is None:
        _, ax = plt.subplots(figsize=(width, height), layout="constrained")
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color=FAINT, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.tick_params(labelsize=9)
    return ax


def literal(text: object, width: int = 60) -> str:
    """Text wrapped to `width` characters, which matplotlib will not read as a formula."""
    return textwrap.fill(str(text), width).replace("$", r"\$")


def title(ax: Axes, ds: xr.Dataset, name: str) -> None:
    """Head the axes with the file's description of a metric, wrapped to their width."""
    ax.set_title(describe(ds, name, characters(ax)), loc="left", fontsize=10)


def characters(ax: Axes) -> int:
    """About how many characters of a label fit across the axes."""
    return int(12 * ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi)


def describe(ds: xr.Dataset, name: str, width: int = 60) -> str:
    """The file's own description of a metric or parameter, or its name if it has none."""
    return literal(ds[name].attrs.get("long_name", name), width)


def caption(ds: xr.Dataset, name: str, width: int = 60) -> str:
    """A parameter's name and description, for an axis."""
    described = ds.variables[name].attrs.get("long_name")
    return literal(f"{name}: {described}" if described else name, width)


def require_only(frame: pd.DataFrame, shown: Sequence[str]) -> None:
    """Refuse to draw a table of statistics that has rows for a parameter that is not `shown`."""
    leading = takewhile(lambda name: name not in ("metric", "step"), frame.columns)
    require_alike([name for name in leading if name not in shown])
    if missing := [name for name in shown if name not in frame]:
        raise InputError(f"{show_names(missing)} does not vary among these runs")


def legend(ax: Axes, heading: str) -> None:
    """A legend beside the axes, where it hides no data."""
    ax.legend(
        title=literal(heading, 28),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        alignment="left",
        frameon=False,
        fontsize=9,
        title_fontsize=9,
    )


def panels(count: int, columns: int = 3, width: float = 3.3, height: float = 2.7) -> list[Axes]:
    """The axes of a new figure with this many panels, each of about this many inches."""
    columns = min(columns, count)
    rows = -(-count // columns)
    size, layout = (
        (1.2 + width * columns, 0.3 + height * rows),
        ConstrainedLayoutEngine(hspace=0.07, wspace=0.04),
    )
    figure = plt.figure(figsize=size, layout=layout)
    return [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def share_legend(row: Sequence[Axes]) -> None:
    """Keep one legend for panels that have the same lines: that of the last."""
    for ax in row[:-1]:
        if shown := ax.get_legend():
            shown.remove()


def band(ax: Axes, line: pd.DataFrame, colour: str, label: str) -> Line2D:
    """One configuration's rows of `stats.trajectory`, as a line within its interval."""
    line = line.dropna(subset="mean")  # steps that were not measured are bridged
    ax.fill_between(line["step"], line["low"], line["high"], color=colour, alpha=0.18, lw=0)
    marker = "o" if len(line) == 1 else ""
    return ax.plot(line["step"], line["mean"], color=colour, label=label, lw=1.6, marker=marker)[0]


def points(
    ax: Axes,
    x: ArrayLike,
    y: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    colour: str,
    label: str,
    *,
    joined: bool = False,
) -> None:
    """Values with a bar for each one's interval."""
    ax.vlines(x, low, high, color=colour, lw=1.2)
    for end in (low, high):  # caps keep a bar readable behind another
        ax.scatter(x, end, s=30, color=colour, marker="_", lw=1.2, zorder=3)
    ax.plot(x, y, "o-" if joined else "o", color=colour, label=label, ms=4, lw=1.2)


def logarithmic(ax: Axes, ticks: Sequence[float]) -> None:
    """Make the horizontal axis logarithmic, and label the given values if they are few."""
    ax.set_xscale("log")
    if len(ticks) <= len(COLOURS):
        ax.set_xticks(ticks, [f"{each:,g}" for each in ticks])
        ax.minorticks_off()
