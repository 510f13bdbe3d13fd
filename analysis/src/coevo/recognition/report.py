"""The recognition model's sections of `coevo report`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import xarray as xr

from coevo.design import column, levels, varied
from coevo.recognition import plots, tables
from coevo.report.content import Block, Picture, Section, Table
from coevo.stats.samples import configurations, finished
from coevo.text import show_count, show_interval, show_names, show_setting

# Differences between truths in these outputs mean little, so the general sections are left out.
HEADLINE = ()

_MOST_PICTURES = 6
_MOST_BARS = 40


def sections(ds: xr.Dataset) -> Iterator[Section]:
    """The verdict on real pairs, the matrix, the rates and the power, as far as the runs allow."""
    runs = finished(ds)
    is_real = column(runs, "truth") == "real"
    if is_real.any():
        yield Section("Verdict on the real pairs", list(_real_verdict(runs.isel(run=is_real))))
    yield Section("Truth × hypothesis", list(_matrices(_at_main_scale(runs))))
    if not is_real.all():
        yield Section("Recognition rates", list(_rates(runs.isel(run=~is_real))))
    if len(tables.planted_rates(runs)):
        yield Section("The smallest effect that would be seen", list(_power(runs)))


def _at_main_scale(runs: xr.Dataset) -> xr.Dataset:
    """The runs at the exposure scale nearest to 1."""
    scales = column(runs, "exposure_scale")
    return runs.isel(run=scales == scales[abs(scales - 1).argmin()])


def _each_setting(runs: xr.Dataset) -> Iterator[tuple[str, xr.Dataset]]:
    for setting, places in islice(configurations(runs, tables.settings(runs)), _MOST_PICTURES):
        yield f" With {show_setting(setting)}." if setting else "", runs.isel(run=places)


def _real_verdict(runs: xr.Dataset) -> Iterator[Block]:
    frame = tables.verdicts(runs).drop(columns=["truth", "exposure_scale", "planted_effect"])
    frame["verdict"] = frame["verdict"].replace("cannot_tell", "cannot tell")
    counts = [f"“{name}” in {count}" for name, count in frame["verdict"].value_counts().items()]
    years = show_names(f"{year:.0f}" for year in levels(runs, "pairs_year"))
    corpora = show_names(
        Path(path).name or "the generated corpus" for path in levels(runs, "corpus")
    )
    yield (
        f"On who wrote together in {years} in {corpora}, "
        f"the verdict is {show_names(counts)} of {show_count(len(frame), 'run')}."
    )
    yield (
        "“none” means that no recommender on the list clearly explains the pairs better than "
        "nothing does; a weak or unlisted one may still be at work. “cannot tell” means that one "
        "does, but not clearly better than another, or only as its ranking would if nobody had "
        "seen it. Seeds repeat the analysis, not the data."
    )
    yield Table(
        frame.drop(columns="lowest_loss"),
        "Each run's best recommender: its z over none, its effect in log-odds and that effect's z "
        "under the rank control, and its z over the runner-up.",
        folded=len(frame) > _MOST_BARS,
    )


def _matrices(runs: xr.Dataset) -> Iterator[Block]:
    yield (
        "A row's pairs were made under its truth, or are the real ones. Each column fits them "
        "afresh under one hypothesis. Recognition works if the gains lie on the diagonal."
    )
    for setting, alike in _each_setting(runs):
        yield Picture(plots.plot_matrix(alike), f"Each hypothesis's gain over none.{setting}")
        yield Table(tables.matrix(alike), f"Mean held-out loss.{setting}", folded=True)


def _rates(runs: xr.Dataset) -> Iterator[Block]:
    main, table = _at_main_scale(runs), tables.rates(runs)
    if len(tables.rates(main)) <= _MOST_BARS:
        caption = "Verdicts on synthetic pairs. The line is the 95% interval of the right one."
        yield Picture(plots.plot_rates(main), caption)
    shown = table.loc[:, :"planted_effect"].copy()
    for name in (*tables.OUTCOMES, "lowest_loss"):
        estimates = table[[name, f"{name}_low", f"{name}_high"]].to_numpy()
        shown[name] = [show_interval(value, low, high, True) for value, low, high in estimates]
    caption = (
        "Each outcome's rate, and how often the truth had the lowest loss, with 95% intervals."
    )
    yield Table(shown, caption, folded=True, download=table)


def _power(runs: xr.Dataset) -> Iterator[Block]:
    yield (
        "A verdict of “none” speaks against effects at least this large, of these recommenders. "
        "It says little about smaller ones, and real pairs are likely to be harder than these."
    )
    yield Table(
        tables.detectable(runs),
        "The smallest effect tried that was named in at least 80% of runs, and the factor by which "
        "one exposure then raised the odds of writing together. A dash means that none was.",
    )
    for setting, alike in _each_setting(runs):
        if "exposure_scale" in varied(alike) and len(tables.planted_rates(alike)):
            yield Picture(plots.plot_power(alike), f"Power, with 95% intervals.{setting}")
