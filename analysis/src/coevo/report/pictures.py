"""The report's figures, each with its caption."""

from collections.abc import Iterator, Sequence

import pandas as pd
import xarray as xr

from coevo import plots, stats
from coevo.design import varied
from coevo.plots import style
from coevo.plots.lines import MOST_LINES
from coevo.plots.matrix import draw_matrix
from coevo.report.content import Picture
from coevo.stats.samples import design_frame, number_rows
from coevo.text import show_names

_PANELS = 6
_COLUMNS = 3
_FOREST_METRICS = 10
_MOST_FIGURES = 3  # of trajectories in one section


def effects(rows: pd.DataFrame) -> Iterator[Picture]:
    """One parameter's effects on those of the main metrics that have a relative size."""
    defined = rows.dropna(subset="relative")
    for _, part in defined.groupby(pd.factorize(defined["metric"])[0] // _FOREST_METRICS):
        yield Picture(plots.forest(part), f"What {part['parameter'].iloc[0]} changed.")


def over_time(
    runs: xr.Dataset, factors: Sequence[str], headline: Sequence[str]
) -> Iterator[Picture]:
    """A line for each configuration if they are few, and otherwise a figure for each factor."""
    metrics = [name for name in headline if "step" in runs.variables[name].dims][:_PANELS]
    if not metrics:
        return
    cells = design_frame(runs, varied(runs)).drop_duplicates()
    crossed = [name for name in factors if _is_crossed(cells, name)]
    splits = [[name] for name in crossed[:_MOST_FIGURES]] or [[]]
    if len(cells) <= (len(style.COLOURS) if crossed == list(cells.columns) else MOST_LINES):
        splits = [list(cells.columns)]
    for by in splits:
        panels = style.panels(len(metrics), _COLUMNS)
        for ax, metric in zip(panels, metrics, strict=True):
            plots.trajectories(runs, metric, by, pool=True, ax=ax)
        style.share_legend(panels)
        yield Picture(panels[0], f"Means over time{_averaged(runs, by)}.")


def _is_crossed(cells: pd.DataFrame, name: str) -> bool:
    """Whether all its levels meet the same other settings, so that their averages compare."""
    others = number_rows(cells.drop(columns=name))[1]
    return len(cells) == len(others) * cells[name].nunique()


def along(runs: xr.Dataset, parameter: str, headline: Sequence[str]) -> Picture:
    panels = style.panels(len(headline[:_PANELS]), _COLUMNS)
    for ax, metric in zip(panels, headline, strict=False):
        plots.response(runs, metric, parameter, pool=True, ax=ax).set_xlabel(parameter)
    return Picture(panels[0], f"Means along {parameter}{_averaged(runs, [parameter])}.")


def cells(runs: xr.Dataset, factors: Sequence[str], headline: Sequence[str]) -> Picture:
    rows, columns = factors[:2]
    panels = style.panels(len(headline[:2]), width=5, height=3.6)
    for ax, metric in zip(panels, headline, strict=False):
        plots.heatmap(runs, metric, rows, columns, pool=True, ax=ax)
    return Picture(panels[0], f"Means by {rows} and {columns}{_averaged(runs, factors[:2])}.")


def trends(runs: xr.Dataset, rows: pd.DataFrame) -> Picture:
    table = rows.pivot(index="parameter", columns="metric", values="rho")
    ax = draw_matrix(
        table[rows["metric"].unique()], label="Spearman’s rho", diverging=True, limit=1
    )
    averaged = _averaged(runs, list(table.index))
    return Picture(ax, f"How each metric follows each parameter{averaged}.")


def correlations(runs: xr.Dataset, headline: Sequence[str]) -> Picture:
    ax = plots.correlation_matrix(stats.correlations(runs, headline, pool=True))
    return Picture(
        ax,
        "Correlations across all finished runs. They mix what the parameters did with chance, "
        "and show no cause. A metric that never varies has none.",
    )


def _averaged(runs: xr.Dataset, shown: Sequence[str]) -> str:
    others = [name for name in varied(runs) if name not in shown]
    return f", averaged over {show_names(others)}" if others else ""
