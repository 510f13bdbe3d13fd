"""The scorecard's tables other than its claims."""

import pandas as pd
import xarray as xr

from coevo import stats
from coevo.design import select
from coevo.paper.claims import DELAY, TIMING_BY_SIZE, TOLERANCES
from coevo.paper.study import Study, change, difference, mean, with_gain
from coevo.paper.verdicts import Estimate
from coevo.text import MISSING, show_interval, show_number

# The paper's Table 2: what it observed on Bluesky and on Mastodon.
OBSERVED = {
    "clustering": (0.219, 0.230),
    "path_length": (3.6, 3.7),
    "content_spread": (0.184, 0.186),
    "retention": (0.812, 0.832),
    "reciprocity": (0.336, 0.370),
    "assortativity": (-0.112, -0.118),
    "engagement_rate": (0.139, 0.152),
    "viral_coefficient": (0.408, 0.435),
}
_LEARNING_METRICS = ("validation_auc", "recommender_auc", "engagement_rate", "transitivity")
_TIMING_METRICS = ("transitivity", "modularity", "content_diversity", "engagement_rate")


def _percent(estimate: Estimate) -> str:
    return show_interval(*estimate, percent=True, signed=True)


def timing_by_size(study: Study) -> pd.DataFrame:
    fed = select(study.scale, recommender="gat")
    effects = stats.seeds_needed(stats.effect(fed, "transitivity", *DELAY), relative=0.05)
    unfed = stats.means(select(study.scale, recommender="none"), "transitivity")
    return pd.DataFrame(
        {
            "Users": f"{row['n_users']:,}",
            "Matched seeds": row["seeds"],
            "No feed": show_number(unfed.set_index("n_users")["mean"][row["n_users"]]),
            "Feed from 10": show_number(row["mean_first"]),
            "Feed from 40": show_number(row["mean_second"]),
            "10 → 40": _percent(
                Estimate(row["relative"], row["relative_low"], row["relative_high"])
            ),
            "Paper": show_number(TIMING_BY_SIZE.get(row["n_users"], float("nan")), percent=True),
            "Seeds to detect 5%": row["seeds_needed"],
        }
        for row in effects.to_dict("records")
    )


def equal_exposure(study: Study) -> pd.DataFrame:
    """What an early and a late feed gain over none: at step 50, and after equally many steps."""
    runs = select(study.main, "equal_exposure")
    moments: dict[str, int | xr.DataArray] = {
        "step 50": 50,
        "11 steps of feed": runs["t_activate"] + 10,
        "41 steps of feed": runs["t_activate"] + 40,
    }
    rows = []
    for metric in _TIMING_METRICS:
        for when, step in moments.items():
            gains = with_gain(runs, metric, step)
            early, late = (mean(select(gains, t_activate=each), "gain") for each in DELAY[1:])
            rows.append(
                {
                    "Metric": f"`{metric}`",
                    "Taken at": when,
                    "Feed from 10": _percent(early),
                    "Feed from 40": _percent(late),
                    "Late minus early": _percent(difference(gains, "gain", *DELAY)),
                }
            )
    return pd.DataFrame(rows)


def feed_effects(study: Study) -> pd.DataFrame:
    runs = select(study.main, "activation", t_activate=25)
    return pd.DataFrame(
        {"Against no recommender": f"`{metric}`"}
        | {
            f"`{name}`": _percent(change(runs, metric, "recommender", "none", name))
            for name in ("random", "similarity", "gat")
        }
        for metric in ("views", "density", *_TIMING_METRICS, "retention")
    )


def training(study: Study) -> pd.DataFrame:
    runs, rates = study.gat("training"), ("gat_learning_rate", 0, 0.001)
    return pd.DataFrame(
        {
            "At step 50": f"`{row['metric']}`",
            "Untrained": show_number(row["mean_first"]),
            "Trained": show_number(row["mean_second"]),
            "Difference": show_interval(row["difference"], row["low"], row["high"], signed=True),
        }
        for row in stats.effect(runs, _LEARNING_METRICS, *rates).to_dict("records")
    )


def convergence(study: Study) -> pd.DataFrame:
    settling = stats.convergence(select(study.dynamics, "convergence"), TOLERANCES)
    return pd.DataFrame(
        {
            "Metric": f"`{row['metric']}`",
            "Recommender": f"`{row['recommender']}`",
            "Under the paper's tolerance from step": show_number(row["settles_at"]),
            "Drift per 100 steps, from step 150": show_interval(
                *(100 * row[each] for each in ("drift", "low", "high")), signed=True
            ),
        }
        for row in settling.to_dict("records")
    )


def table2(study: Study) -> pd.DataFrame:
    rows = []
    for metric, observed in OBSERVED.items():
        ours = mean(study.gat("table2"), metric)
        row = {"Metric": f"`{metric}`", "Ours, `gat`": show_interval(*ours)}
        for name in ("similarity", "none"):
            runs = select(study.main, "table2", recommender=name)
            row[f"`{name}`"] = show_number(mean(runs, metric).value)
        for platform, value in zip(("Bluesky", "Mastodon"), observed, strict=True):
            error = show_number(abs(ours.value / value - 1), percent=True)
            # The paper's text has content spread at 14 to 16, so Table 2's is another quantity.
            error = MISSING if metric == "content_spread" else error
            row[f"{platform} (our error)"] = f"{show_number(value)} ({error})"
        rows.append(row | {"Verdict": "fitted"})
    return pd.DataFrame(rows)
