"""The claims of Guidotti et al. (arXiv 2504.11000), tested on the generated corpus.

The paper gives no figures, so each claim is held to what its words say.
"""

from collections.abc import Callable, Iterator

import pandas as pd
import xarray as xr

from coevo.design import select
from coevo.paper.verdicts import Claim, Estimate
from coevo.recognition.tables import share, verdicts
from coevo.stats.intervals import mean_interval

_GNN_SEEDS = 4
_HIGH = 0.8


def claims(run: Callable[..., xr.Dataset]) -> Iterator[Claim]:
    """`run` runs a shipped sweep by its name."""
    linear = verdicts(select(run("recognition"), "matrix"))
    gnn = verdicts(run("recognition-gnn", seeds=_GNN_SEEDS)).query("truth != 'real'")
    for name, frame in (("gnn", gnn), ("linear", linear)):
        yield Claim.bound(
            f"The matching hypothesis has the lowest loss ({name})",
            "in most conditions",
            _rate(frame["lowest_loss"] == frame["truth"]),
            at_least=0.5,
            percent=True,
        )
    for name, frame in (("gnn", gnn), ("linear", linear)):
        yield Claim.bound(
            f"The verdict is right, from behaviour alone ({name})",
            f"high accuracy (read as over {_HIGH:.0%})",
            _rate(frame["verdict"] == frame["truth"]),
            at_least=_HIGH,
            percent=True,
        )
    effect = mean_interval(gnn.query("truth != 'none'").groupby("seed")["planted_effect"].mean())
    yield Claim.bound(
        "The neutral gnn responds to the recommender: log-odds for one exposure",
        "is sensitive",
        Estimate(effect.mean[0], effect.low[0], effect.high[0]),
        at_least=0,
    )


def _rate(hits: "pd.Series[bool]") -> Estimate:
    return Estimate(*share(int(hits.sum()), len(hits)))
