"""Verdicts, the truth × hypothesis matrix, recognition rates and the smallest effect seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr
from statsmodels.stats.proportion import proportion_confint

from coevo.design import column, require_alike
from coevo.errors import InputError
from coevo.stats.samples import Pool, design_frame, finished, kept_apart

OUTCOMES = ("right", "none", "cannot_tell", "other")
_OWN_FACTORS = ("truth", "exposure_scale")


def hypotheses(ds: xr.Dataset) -> list[str]:
    """The hypotheses that these runs compared, `none` first."""
    if "verdict_none" not in ds:
        raise InputError(f"these are runs of {ds.attrs.get('model')}, not of recognition")
    names = map(str, ds.data_vars)
    return [name.removeprefix("loss_") for name in names if name.startswith("loss_")]


def settings(ds: xr.Dataset, pool: Pool = ()) -> list[str]:
    """The parameters that vary and are not pooled, besides `truth` and `exposure_scale`."""
    return kept_apart(finished(ds), pool, _OWN_FACTORS)


def verdicts(ds: xr.Dataset) -> pd.DataFrame:
    """A row for each distinct run: its design, its verdict, and the evidence for its best suspect.

    `lowest_loss` is the hypothesis with the lowest loss, and `best` the recommender with it.
    """
    names, runs = np.array(hypotheses(ds)), finished(ds)

    def stacked(prefix: str, among: Sequence[str]) -> np.ndarray:
        return np.stack([column(runs, f"{prefix}_{name}") for name in among], axis=1)

    answers = np.append(names, "cannot_tell")
    losses = stacked("loss", list(names))
    best = losses[:, 1:].argmin(axis=1)
    frame = design_frame(runs, ["run", *settings(runs), *_OWN_FACTORS, "seed"])
    frame["verdict"] = answers[stacked("verdict", list(answers)).argmax(axis=1)]
    frame["lowest_loss"], frame["best"] = names[losses.argmin(axis=1)], names[1:][best]
    for prefix in ("z", "effect", "z_controlled"):
        frame[prefix] = stacked(prefix, list(names[1:]))[np.arange(len(best)), best]
    for name in ("z_runner_up", "pairs", "planted_effect"):
        frame[name] = column(runs, name)
    return frame.astype({"pairs": int}).set_index("run")


def matrix(ds: xr.Dataset, *, pool: Pool = ()) -> pd.DataFrame:
    """Mean held-out loss, a row for each truth and a column for each hypothesis.

    Any other parameter that varies must be in `pool`.
    """
    names, runs = hypotheses(ds), finished(ds)
    require_alike(kept_apart(runs, pool, ["truth"]))
    losses = pd.DataFrame({name: column(runs, f"loss_{name}") for name in names})
    means = losses.groupby(column(runs, "truth")).mean()
    return means.loc[in_order(means.index, names)].rename_axis(index="truth", columns="hypothesis")


def share(count: int, total: int) -> tuple[float, float, float]:
    """A proportion, and the ends of Wilson's 95% interval for it."""
    low, high = proportion_confint(count, total, method="wilson")
    return count / total, min(low, count / total), max(high, count / total)


def rates(ds: xr.Dataset, *, pool: Pool = ()) -> pd.DataFrame:
    """How often each outcome came, for each truth, exposure scale and other setting not in `pool`.

    The four outcomes sum to 1. The verdict is `right` if it is the truth, which may be `none`.
    Otherwise it is `none`, `cannot_tell`, or names an `other` recommender; with real pairs, whose
    truth is unknown, any name counts as that. `lowest_loss` is how often the truth had it.
    Each rate has a 95% interval, in columns that end in `_low` and `_high`.
    """
    frame = verdicts(ds)
    unnamed = frame["verdict"].isin(OUTCOMES)
    outcome = (
        frame["verdict"].where(unnamed, "other").mask(frame["verdict"] == frame["truth"], "right")
    )
    hits = pd.DataFrame({name: outcome == name for name in OUTCOMES})
    hits["lowest_loss"] = frame["lowest_loss"] == frame["truth"]
    frame["truth"] = pd.Categorical(frame["truth"], in_order(frame["truth"], hypotheses(ds)))
    keys, rows = [*settings(ds, pool), *_OWN_FACTORS], []
    for levels, group in frame.groupby(keys, observed=True):
        row = dict(zip(keys, levels, strict=True))
        row |= {"runs": len(group), "planted_effect": group["planted_effect"].mean()}
        for name, count in hits.loc[group.index].sum().items():
            columns = (str(name), f"{name}_low", f"{name}_high")
            row |= zip(columns, share(count, len(group)), strict=True)
        rows.append(row)
    return pd.DataFrame(rows)


def planted_rates(ds: xr.Dataset, pool: Pool = ()) -> pd.DataFrame:
    """The rates of those truths that a verdict could name."""
    table = rates(ds, pool=pool)
    return table[table["truth"].isin(hypotheses(ds)[1:])]


def detectable(ds: xr.Dataset, *, power: float = 0.8, pool: Pool = ()) -> pd.DataFrame:
    """For each recommender, the smallest effect tried that, like every larger one, was named in at
    least a share `power` of runs; NaN if the largest was not.

    The effect is given as its `exposure_scale`, and as the `odds_ratio` of writing together that
    one exposure gave. `right` is how often it was named, of `runs`.
    """
    if not 0 < power <= 1:
        raise InputError(f"power must be above 0 and at most 1, such as 0.8, not {power}")
    keys, rows = [*settings(ds, pool), "truth"], []
    shown = ["exposure_scale", "odds_ratio", "right", "runs"]
    table = planted_rates(ds, pool).assign(odds_ratio=lambda each: np.exp(each["planted_effect"]))
    for levels, group in table.groupby(keys, sort=False):
        falling = group.sort_values("exposure_scale", ascending=False)
        seen = falling[(falling["right"] >= power).cummin()]
        smallest = seen[shown].iloc[-1].to_dict() if len(seen) else {}
        rows.append(dict(zip(keys, levels, strict=True)) | smallest)
    return pd.DataFrame(rows, columns=[*keys, *shown]).astype({"runs": "Int64"})


def in_order(truths: "pd.Index | pd.Series", known: Sequence[str]) -> list[str]:
    """The hypotheses in their own order, then other recommenders, then `real`."""
    present = set(truths)
    others = sorted(present - set(known), key=lambda name: (name == "real", name))
    return [name for name in known if name in present] + others
