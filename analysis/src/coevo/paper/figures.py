"""The paper's Figures 2 to 6 as our runs draw them, and our own of the timing effect."""

import io
from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from PIL import Image

from coevo import plots, stats
from coevo.design import select
from coevo.paper.claims import DELAY, TIMING_BY_SIZE
from coevo.paper.study import PAPER18, Study
from coevo.plots import style

_STRUCTURE = ("density", "clustering", "path_length")
_CORRELATED = (
    *_STRUCTURE,
    "transitivity",
    "modularity",
    "content_diversity",
    "content_spread",
    "engagement_rate",
    "retention",
    "r_explore",
)


def timing(study: Study) -> Axes:
    left, right = style.panels(2, width=4.3, height=3.2)
    _by_activation(study, "transitivity", left, size=1000)
    left.set_title("1,000 users, with and without a learned feed", loc="left", fontsize=11)
    left.legend(frameon=False, fontsize=9, loc="lower left")
    rows = stats.effect(select(study.scale, recommender="gat"), "transitivity", *DELAY)
    ends = rows["relative"], rows["relative_low"], rows["relative_high"]
    style.axes(right).axhline(0, color=style.GREY, lw=1)
    style.points(right, rows["n_users"], *ends, style.COLOURS[0], "coevo", joined=True)
    sizes, effects = zip(*TIMING_BY_SIZE.items(), strict=True)
    right.plot(sizes, effects, "s--", color=style.GREY, ms=4, lw=1, label="Koley and Digrajkar")
    style.logarithmic(right, list(rows["n_users"]))
    right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    right.set(xlabel="users", ylabel="change in transitivity at step 50")
    right.set_title("Delaying the feed from step 10 to 40", loc="left", fontsize=11)
    right.legend(frameon=False, fontsize=9, loc="center right")
    return left


def _by_activation(study: Study, metric: str, ax: Axes, size: int = 100) -> None:
    runs = select(study.scale, n_users=size)
    plots.trajectories(select(runs, recommender="gat"), metric, ax=ax)
    for line, start in zip(ax.lines, (10, 25, 40), strict=True):
        line.set_label(f"feed from step {start}")
    unfed = stats.trajectory(select(runs, recommender="none"), metric)
    style.band(ax, unfed, "black", "no feed").set_linestyle("--")
    style.legend(ax, "")


def figure2(study: Study) -> Axes:
    panels = style.panels(3)
    metrics = ("content_diversity", "retention", "engagement_rate")
    for ax, metric in zip(panels, metrics, strict=True):
        _by_activation(study, metric, ax)
    style.share_legend(panels)
    return panels[0]


def figure3(study: Study) -> Axes:
    panels, runs = style.panels(3), select(study.main, "exploration")
    metrics = ("content_spread", "content_diversity", "engagement_rate")
    for ax, metric in zip(panels, metrics, strict=True):
        plots.response(runs, metric, "r_explore", ax=ax).set_xlabel("r_explore")
    style.share_legend(panels)
    return panels[0]


def figure4(study: Study) -> Axes:
    panels = style.panels(3)
    runs = select(study.main, "activation", t_activate=25, recommender=["none", "gat"])
    for ax, metric in zip(panels, _STRUCTURE, strict=True):
        plots.trajectories(runs, metric, ax=ax)
    style.share_legend(panels)
    return panels[0]


def figure5(study: Study) -> Axes:
    panels = style.panels(3 * len(PAPER18), height=2.2)
    for index, ax in enumerate(panels):
        experiment, metric = PAPER18[index // 3], _STRUCTURE[index % 3]
        runs = select(study.main, experiment, recommender=["none", "gat"])
        plots.trajectories(runs, metric, "recommender", pool=True, ax=ax)
        ax.set_title(f"{experiment}: {metric}", loc="left", fontsize=10)
    style.share_legend(panels)
    return panels[0]


def figure6(study: Study) -> Axes:
    return plots.correlation_matrix(stats.correlations(study.paper18(), _CORRELATED, pool=True))


FIGURES: tuple[Callable[[Study], Axes], ...] = (timing, figure2, figure3, figure4, figure5, figure6)


def draw_all(study: Study, folder: Path) -> None:
    """Write each figure as a PNG with a palette, which keeps it small."""
    folder.mkdir(parents=True, exist_ok=True)
    for draw in FIGURES:
        figure, full = plt.figure(draw(study).figure), io.BytesIO()
        figure.savefig(full, format="png", dpi=110)
        plt.close(figure)
        image = Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
        image.save(folder / f"{draw.__name__}.png", optimize=True)
