"""The section about one experiment: what each parameter changed, and how surely."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd
import xarray as xr

from coevo import stats
from coevo.design import column, levels, varied
from coevo.plots.effects import SIGNIFICANCE
from coevo.report import pictures
from coevo.report.content import Block, Section, Table
from coevo.stats.anova import NotFactorialError
from coevo.stats.effects import NoPairsError
from coevo.stats.intervals import correct
from coevo.text import show_change, show_count, show_interval, show_level, show_names, show_number

_MOST_LEVELS = 8  # past that, a parameter gets a trend, not a comparison for each level
_FEWEST_POINTS = 8  # for a trend
_MOST_CONFIGURATIONS = 400  # for a table of means
_MOST_UNFOLDED = 30  # rows of it


def findings_section(
    title: str, runs: xr.Dataset, factors: Sequence[str], headline: Sequence[str]
) -> Section:
    """What `factors` did among these runs, above all to the `headline` metrics."""
    effects = {name: rows for name in factors if (rows := _effects(runs, name)) is not None}
    blocks: list[Block] = []
    if len(levels(runs, "seed")) == 1:
        blocks.append("One seed gives no interval and no test. Run more with --seeds.")
    if effects:
        blocks += _comparisons(runs, effects, headline)
    unpaired = [name for name in factors if name not in effects]
    blocks += _trends(runs, unpaired, headline)
    blocks += pictures.over_time(runs, list(effects), headline)
    if len(effects) > 1:
        with suppress(NotFactorialError):
            blocks += _interactions(runs, list(effects), headline)
    if len(levels(runs, "config")) <= _MOST_CONFIGURATIONS:
        blocks.append(_means(runs, headline, folded=bool(effects)))
    return Section(title, blocks)


def _effects(runs: xr.Dataset, parameter: str) -> pd.DataFrame | None:
    """Each level against the natural reference, averaged over the other parameters."""
    known = levels(runs, parameter)
    if len(known) > _MOST_LEVELS:
        return None
    numeric = column(runs, parameter).dtype.kind in "if"
    preferred = [] if numeric else ["none", runs[parameter].attrs["default"]]
    reference = next(each for each in (*preferred, known[0]) if each in known)
    try:
        rows = stats.effect(runs, None, parameter, reference, pool=True, correction="none")
    except NoPairsError:
        return None
    return rows[rows["seeds"] > 0].astype({"first": object, "second": object})


def _comparisons(
    runs: xr.Dataset, effects: dict[str, pd.DataFrame], headline: Sequence[str]
) -> Iterator[Block]:
    rows = pd.concat(effects.values(), ignore_index=True)
    leading = rows["metric"].isin(headline)
    rows["p_corrected"] = rows.groupby(leading)["p"].transform(correct)
    main = rows[leading].sort_values(
        "metric", key=lambda names: names.map(headline.index), kind="stable"
    )
    for parameter in effects:
        own = main[main["parameter"] == parameter]
        others = [name for name in varied(runs) if name != parameter]
        for _, change in own.groupby("second", sort=False):
            yield _sentence(change, others)
        yield from pictures.effects(own)
    for part, caption in ((main, "main"), (rows[~leading], "other")):
        if len(part):
            caption = f"Effects on the {caption} metrics, with Holm’s correction over this table"
            yield Table(_show_effects(part), caption, folded=True, download=part)


def _sentence(rows: pd.DataFrame, others: Sequence[str]) -> str:
    change = show_change(*rows.iloc[0][["parameter", "first", "second"]])
    basis = show_count(rows["seeds"].max(), "matched seed")
    if others:
        basis += f", averaged over the levels of {show_names(others)} that have both"
    clear = rows[rows["p_corrected"] < SIGNIFICANCE].to_dict("records")
    changes = [f"{row['metric']} {_size(row)}" for row in clear]
    unclear = rows.loc[~(rows["p_corrected"] < SIGNIFICANCE), "metric"]
    said = f"{change} ({basis}): {', '.join(changes) or 'no clear change in a main metric'}."
    return f"{said} Not clear: {show_names(unclear)}." if changes and len(unclear) else said


def _size(row: dict[Any, Any]) -> str:
    if pd.isna(row["relative"]):
        return show_number(row["difference"], signed=True)
    return show_number(row["relative"], percent=True, signed=True)


def _show_effects(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Metric": row["metric"],
            "Change": show_change(row["parameter"], row["first"], row["second"]),
            "Seeds": row["seeds"],
            "From": row["mean_first"],
            "Difference": show_interval(row["difference"], row["low"], row["high"], signed=True),
            "Relative": show_interval(
                row["relative"], row["relative_low"], row["relative_high"], True, signed=True
            ),
            "Corrected p": row["p_corrected"],
        }
        for row in rows.to_dict("records")
    )


def _trends(runs: xr.Dataset, unpaired: Sequence[str], headline: Sequence[str]) -> Iterator[Block]:
    numeric = [name for name in unpaired if column(runs, name).dtype.kind in "if"]
    points = set(zip(*(column(runs, name) for name in numeric), strict=True))
    if len(points) >= _FEWEST_POINTS:
        rows = stats.trends(runs, headline, numeric, pool=True)
        for name, own in rows[rows["p_corrected"] < SIGNIFICANCE].groupby("parameter", sort=False):
            moves = own["metric"] + own["rho"].map(lambda rho: " rises" if rho > 0 else " falls")
            yield f"As {name} rises, {show_names(moves)}."
        alone = len(numeric) == 1
        yield pictures.along(runs, numeric[0], headline) if alone else pictures.trends(runs, rows)
        yield Table(rows, "Rank correlations, with Holm’s correction over this table", True, rows)
        unpaired = [name for name in unpaired if name not in numeric]
    if unpaired:
        yield (
            f"No effect is given for {show_names(unpaired)}: that takes at most {_MOST_LEVELS} "
            "levels, and finished runs that differ in the one parameter alone."
        )


def _interactions(
    runs: xr.Dataset, factors: Sequence[str], headline: Sequence[str]
) -> Iterator[Block]:
    rows = stats.factorial(runs, headline)
    shares = rows.groupby("term")["share"].mean().fillna(0)
    yield pictures.cells(runs, sorted(factors, key=lambda name: -shares[name]), headline)
    found = rows[rows["term"].str.contains(" × ") & (rows["p_corrected"] < SIGNIFICANCE)]
    for term, metrics in found.groupby("term", sort=False)["metric"]:
        yield (
            f"{term} interact for {show_names(metrics)}: the effect of one depends on the other, "
            "which the averages above hide."
        )
    caption = "Main effects and interactions, with each one’s share of the variance"
    yield Table(rows.dropna(subset="p"), caption, folded=True, download=rows)


def _means(runs: xr.Dataset, headline: Sequence[str], folded: bool) -> Table:
    rows = stats.means(runs, headline)
    ends = zip(rows["mean"], rows["low"], rows["high"], strict=True)
    shown = (
        rows[varied(runs)]
        .map(show_level)
        .assign(
            Metric=rows["metric"], Seeds=rows["seeds"], Mean=[show_interval(*each) for each in ends]
        )
    )
    folded = folded or len(rows) > _MOST_UNFOLDED
    return Table(shown[rows["seeds"] > 0], "Means in each configuration", folded, rows)
