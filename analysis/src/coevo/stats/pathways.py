"""How much of an effect passes through other metrics."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from coevo.design import checked, outputs
from coevo.errors import InputError
from coevo.stats.effects import Pairs
from coevo.stats.intervals import Floats, jackknife
from coevo.stats.samples import number_rows
from coevo.tables import Step, values_at

ASSUMPTIONS = (
    "Matched seeds make the total effect causal, but not its split. That also assumes that the "
    "mediators act on the outcome linearly and not on each other, that they precede it, and that "
    "nothing left out moves both a mediator and the outcome. A mediator that merely marks the "
    "time at which it was measured breaks the last assumption. To test a pathway, switch it off "
    "in a sweep."
)


def mediation(
    ds: xr.Dataset,
    metric: str,
    parameter: str,
    first: Any,
    second: Any,
    mediators: Mapping[str, Step],
    *,
    step: Step = None,
    confidence: float = 0.95,
) -> pd.DataFrame:
    """Split an effect into a path through each mediator, and the direct rest.

    `mediators` gives the step at which to take each, such as `{"bridge_share": ds.t_activate - 1}`.
    It is the regression for paired conditions: the outcome's difference on each mediator's
    difference and centred mean. A path is its mediator's mean difference times its slope, and
    `share` is its part of the total. `attrs["assumptions"]` says what must hold.
    """
    pairs = Pairs(ds, parameter, first, [second])
    moments = [(outputs(ds, metric)[0], step)]
    moments += [(name, mediators[name]) for name in checked(mediators, ds.data_vars, "metric")]
    arms = np.transpose(
        [pairs.split(name, values_at(pairs.runs, [name], when)[name]) for name, when in moments]
    )  # [pair, level, outcome and mediators]
    places, keys = number_rows(pairs.design.drop(columns="seed"))
    labels = pairs.label(keys, metric)
    parts = []
    for place in range(len(keys)):
        members = (places == place) & np.isfinite(arms).all(axis=(1, 2))
        paths = _paths(arms[members], pairs.design["seed"].to_numpy()[members], confidence)
        paths.insert(0, "path", [*mediators, "direct", "total"])
        parts.append(labels.iloc[[place]].merge(paths, how="cross"))
    frame = pd.concat(parts, ignore_index=True)
    frame.attrs["assumptions"] = ASSUMPTIONS
    return frame


def _paths(arms: Floats, seeds: Any, confidence: float) -> pd.DataFrame:
    needed = 2 * arms.shape[2] + 2
    if len(arms) < needed:
        raise InputError(f"this mediation needs {needed} matched seeds, and has {len(arms)}")

    def split(kept: Any) -> Floats:
        change, level = arms[kept, 1] - arms[kept, 0], arms[kept, :, 1:].mean(axis=1)
        regressors = np.column_stack([change[:, 1:], level])
        centred = regressors - regressors.mean(axis=0)
        if np.linalg.matrix_rank(centred[:, : level.shape[1]]) < level.shape[1]:
            raise InputError("a mediator changes alike in every seed, so its path has no estimate")
        slopes = np.linalg.lstsq(centred, change[:, 0], rcond=None)[0]
        total, *moves = change.mean(axis=0)
        indirect = slopes[: len(moves)] * moves
        effects = np.array([*indirect, total - indirect.sum(), total])
        return np.stack([effects, effects / (total or np.nan)])

    (effect, share), (low, share_low), (high, share_high) = jackknife(split, seeds, confidence)
    columns = {"seeds": len(arms), "effect": effect, "low": low, "high": high, "share": share}
    return pd.DataFrame({**columns, "share_low": share_low, "share_high": share_high})
