"""Tables drawn as colours."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from coevo import stats
from coevo.design import checked, parameters
from coevo.plots import style
from coevo.stats.samples import Pool
from coevo.tables import Step
from coevo.text import show_level, show_number

_MOST_ANNOTATED = 14  # rows or columns; past that, numbers would not fit in the cells
_MOST_LABELS = 30
_UPRIGHT_CHARACTERS = 7


def draw_matrix(
    frame: pd.DataFrame,
    *,
    ax: Axes | None = None,
    label: str = "",
    diverging: bool = False,
    limit: float | None = None,
) -> Axes:
    """A heat map of any table, whose axes are named by its index and its columns.

    `label` names the colour bar. A diverging scale is centred on zero and reaches `limit`.
    """
    values = frame.to_numpy(dtype=float)
    rows, columns = (min(size, _MOST_ANNOTATED) for size in values.shape)
    ax = style.axes(ax, max(5.5, 3.2 + 0.55 * columns), max(3.6, 1.9 + 0.42 * rows))
    scale: dict[str, Any] = {"cmap": style.SEQUENTIAL}
    if diverging:
        reach = limit or np.abs(values[np.isfinite(values)]).max(initial=0) or 1
        scale = {"cmap": style.DIVERGING, "vmin": -reach, "vmax": reach}
    image = ax.imshow(values, aspect="auto", **scale)
    plt.colorbar(image, ax=ax).set_label(style.literal(label, 40))
    ax.grid(visible=False)
    ax.spines[:].set_visible(False)
    _label_axes(ax, frame)
    if max(values.shape) <= _MOST_ANNOTATED:
        for (row, column), value in np.ndenumerate(values):
            shade = image.to_rgba(value)[:3] if np.isfinite(value) else (1, 1, 1)
            ink = "black" if np.dot(shade, (0.3, 0.59, 0.11)) > 0.5 else "white"
            text = show_number(value)
            if limit == 1 and np.isfinite(value):  # correlations, which are read to two decimals
                text = f"{round(value, 2) + 0:.2f}".replace("-", "−")
            ax.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)
    return ax


def _label_axes(ax: Axes, frame: pd.DataFrame) -> None:
    for axis, index in ((ax.xaxis, frame.columns), (ax.yaxis, frame.index)):
        places = range(0, len(index), -(-len(index) // _MOST_LABELS))
        labels = [style.literal(show_level(index[place]), 28) for place in places]
        axis.set_ticks(places, labels)
        axis.set_label_text(style.literal(index.name or ""))
        crowded = max(map(len, labels)) > _UPRIGHT_CHARACTERS or len(labels) > _MOST_ANNOTATED
        if axis is ax.xaxis and crowded:
            plt.setp(ax.get_xticklabels(), rotation=45, ha="right", rotation_mode="anchor")


def heatmap(
    ds: xr.Dataset,
    metric: str,
    rows: str,
    columns: str,
    *,
    step: Step = None,
    pool: Pool = (),
    ax: Axes | None = None,
) -> Axes:
    """A metric's mean over two parameters. Any other that varies must be in `pool`."""
    factors = checked([rows, columns], parameters(ds), "parameter")
    if pool is True:
        pool = [name for name in parameters(ds) if name not in factors]
    means = stats.means(ds, metric, step=step, pool=pool)
    style.require_only(means, factors)
    cells = means.pivot(index=rows, columns=columns, values="mean")
    ax = draw_matrix(cells, ax=ax, label=f"mean {metric}")
    style.title(ax, ds, metric)
    ax.set(xlabel=style.caption(ds, columns, 50), ylabel=style.caption(ds, rows, 36))
    return ax


def correlation_matrix(correlations: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """A table from `stats.correlations`, which must be of one configuration or pooled."""
    style.require_only(correlations, [])
    names = list(dict.fromkeys([*correlations["metric"], *correlations["other"]]))
    upper = correlations.pivot(index="metric", columns="other", values="r")
    square = upper.combine_first(upper.T).reindex(index=names, columns=names)
    square = square.rename_axis(index=None, columns=None)
    return draw_matrix(square, ax=ax, label="Pearson’s r", diverging=True, limit=1)
