"""The quantitative claims of Koley and Digrajkar (arXiv 2512.10106), each beside our estimate."""

from collections.abc import Iterator

import pandas as pd
import xarray as xr

from coevo import stats
from coevo.design import select, varied
from coevo.paper.study import Study, change, contrast, difference, estimate, mean, with_gain
from coevo.paper.verdicts import Claim, Estimate
from coevo.stats.effects import compare
from coevo.tables import grid

DELAY = ("t_activate", 10, 40)
TIMING_BY_SIZE = {100: -0.10, 1000: -0.08, 5000: -0.06, 10000: -0.05}
TOLERANCES = {"density": 0.001, "satisfaction": 0.005, "clustering": 0.01}
SETTLED = 80


def _rises(text: str, ours: Estimate) -> Claim:
    return Claim.bound(text, "above 0", ours, at_least=0, percent=True)


def _falls(text: str, ours: Estimate) -> Claim:
    return Claim.bound(text, "below 0", ours, at_most=0, percent=True)


def timing(study: Study) -> Iterator[Claim]:
    runs, text = study.gat("activation"), "Activation 10 → 40"
    for metric, paper in {
        "transitivity": -0.10,
        "content_diversity": 0.09,
        "modularity": -0.04,
    }.items():
        yield Claim.effect(f"{text}: `{metric}`", paper, change(runs, metric, *DELAY))
    ours = change(runs, "engagement_rate", *DELAY)
    yield Claim.bound(
        f"{text}: `engagement_rate`", "within ±8%", ours, at_least=-0.08, at_most=0.08, percent=True
    )
    yield _falls(f"{text}: `satisfaction_sd`", change(runs, "satisfaction_sd", *DELAY))
    ours = change(
        select(study.main, "activation", recommender="similarity"), "transitivity", *DELAY
    )
    yield Claim.effect(f"{text}: `transitivity` with the similarity ranker", -0.09, ours)
    ours = change(study.gat("heterogeneity"), "transitivity", *DELAY)
    yield Claim.effect(f"{text}: `transitivity` with log-normal posting rates", -0.07, ours)
    for metric, start, paper in [
        ("transitivity", 10, 0.27),
        ("transitivity", 40, 0.24),
        ("content_spread", 10, 16.26),
        ("content_spread", 25, 15.55),
        ("content_spread", 40, 14.13),
        ("retention", 25, 0.979),
        ("density", 25, 0.025),
        ("content_diversity", 25, 0.745),
    ]:
        ours, fitted = mean(select(runs, t_activate=start), metric), metric == "content_diversity"
        yield Claim.level(f"`{metric}` with activation at {start}", paper, ours, fitted=fitted)


def mediation(study: Study) -> Iterator[Claim]:
    runs = study.gat("activation")
    before = runs["t_activate"] - 1
    mediators = {"bridge_share": before, "content_diversity": before}
    paths = stats.mediation(runs, "transitivity", *DELAY, mediators).set_index("path")
    for path, paper in {"bridge_share": 0.58, "content_diversity": 0.27, "direct": 0.15}.items():
        how = "that is direct" if path == "direct" else f"through `{path}` just before activation"
        ours = estimate(paths.loc[[path]], "share")
        yield Claim.effect(f"Share of the timing effect {how}", paper, ours)


def scale(study: Study) -> Iterator[Claim]:
    fed = select(study.scale, recommender="gat")
    effects = {n: change(select(fed, n_users=n), "transitivity", *DELAY) for n in TIMING_BY_SIZE}
    for size, paper in list(TIMING_BY_SIZE.items())[1:]:
        text = f"Activation 10 → 40: `transitivity` at {size:,} users"
        yield Claim.effect(text, paper, effects[size])
    fading = contrast(effects[100], effects[10000])
    yield Claim.effect("The effect fades: that at 10,000 users minus that at 100", 0.05, fading)
    laws = select(fed, t_activate=25, n_users=[100, 500, 1000, 5000])
    power, log = stats.scaling(laws, "clustering"), stats.scaling(laws, "path_length", law="log")
    yield Claim.effect("`clustering` = a × n^b: b", -0.08, estimate(power, "slope"), percent=False)
    yield Claim.level("`clustering` = a × n^b: a", 0.82, estimate(power, "prefactor"))
    yield Claim.effect("`path_length` per ln n", 1.2, estimate(log, "slope"), percent=False)
    largest = select(fed, t_activate=25, n_users=10000)
    for metric, paper in {"clustering": 0.68, "path_length": 11.8}.items():
        yield Claim.level(f"`{metric}` at 10,000 users", paper, mean(largest, metric))
    runs, growth = study.gat("scale"), ("n_users", 50, 500)
    for size, paper in {50: 0.717, 500: 0.684}.items():
        ours = mean(select(runs, n_users=size), "clustering", pool=True)
        yield Claim.level(f"`clustering` at {size} users", paper, ours)
    for metric, direction in {
        "density": _falls,
        "path_length": _rises,
        "modularity": _rises,
    }.items():
        yield direction(f"50 → 500 users: `{metric}`", change(runs, metric, *growth, pool=True))


def composition(study: Study) -> Iterator[Claim]:
    runs, shift, text = (
        study.gat("composition"),
        ("enthusiast_ratio", 0.2, 0.8),
        "Enthusiasts 0.2 → 0.8",
    )
    for metric, paper in {"transitivity": -0.14, "clustering": -0.09}.items():
        yield Claim.effect(f"{text}: `{metric}`", paper, change(runs, metric, *shift))
    for metric, paper in {"assortativity": 0.04, "reciprocity": 0.07}.items():
        yield Claim.effect(
            f"{text}: `{metric}`", paper, difference(runs, metric, *shift), percent=False
        )
    for size in (50, 500):
        ours = change(study.gat("composition_by_size", n_users=size), "transitivity", *shift)
        yield _falls(f"{text}: `transitivity` at {size} users", ours)


def exploration(study: Study) -> Iterator[Claim]:
    for metric, paper in {"content_diversity": 0.73 / 0.75, "content_spread": 15.6 / 15.2}.items():
        ours = change(study.gat("exploration"), metric, "r_explore", 0.1, 0.3)
        yield Claim.effect(f"`r_explore` 0.1 → 0.3: `{metric}`", paper - 1, ours)


def recommenders(study: Study) -> Iterator[Claim]:
    runs = select(study.main, "activation", t_activate=25)
    for direction, first, second, metric in [
        (_rises, "none", "gat", "density"),
        (_rises, "none", "gat", "retention"),
        (_rises, "none", "gat", "clustering"),
        (_falls, "none", "gat", "path_length"),
        (_rises, "none", "similarity", "density"),
        (_rises, "none", "similarity", "retention"),
        (_rises, "similarity", "gat", "engagement_rate"),
        (_rises, "none", "random", "density"),
        (_rises, "none", "random", "retention"),
        (_rises, "random", "gat", "density"),
        (_rises, "random", "gat", "clustering"),
    ]:
        ours = change(runs, metric, "recommender", first, second)
        yield direction(f"Recommender {first} → {second}: `{metric}`", ours)
    density = grid(runs)["density"]
    gain = density.sel(recommender=["gat"]).values - density.sel(recommender=["none"]).values
    growth = pd.DataFrame(compare(gain[..., 37], gain[..., 50], 0.95))
    ratio = Estimate(*(1 + each for each in estimate(growth, "relative")))
    yield Claim.level("The GAT's gain in `density` at step 50, over that at step 37", 2, ratio)


def learning(study: Study) -> Iterator[Claim]:
    runs = study.gat("activation", t_activate=25)
    yield Claim.level("`validation_auc` of the last cycle", 0.85, mean(runs, "validation_auc"))
    epochs = runs.assign(epochs=runs["train_epochs"].mean("step"))
    yield Claim.bound(
        "Epochs in a cycle", "30 to 40", mean(epochs, "epochs"), at_least=30, at_most=40
    )
    rivals = select(study.main, "activation", t_activate=25)
    ours = difference(rivals, "recommender_auc", "recommender", "similarity", "gat")
    yield Claim.effect("Similarity → GAT: `recommender_auc`", 0.06, ours, percent=False)
    ours = difference(study.gat("retraining"), "recommender_auc", "retrain_every", 5, 0)
    yield Claim.effect("Never retraining: `recommender_auc` at step 50", -0.14, ours, percent=False)


def ablations(study: Study) -> Iterator[Claim]:
    runs = select(study.main, "ablations")
    for text, metric, parameter, without in [
        ("No homophily", "clustering", "homophily", False),
        ("No discovery", "density", "discovery_rate", 0),
    ]:
        gains = _ablated(with_gain(runs, metric), parameter)
        ours = difference(gains, "gain", parameter, runs[parameter].attrs["default"], without)
        yield _falls(f"{text}: the GAT's gain in `{metric}`", ours)
    fed, usual = (
        _ablated(study.gat("ablations"), "explore_share"),
        runs["explore_share"].attrs["default"],
    )
    yield _falls(
        "No exploration: `content_spread`", change(fed, "content_spread", "explore_share", usual, 0)
    )


def _ablated(runs: xr.Dataset, parameter: str) -> xr.Dataset:
    """The runs in which nothing else is taken away."""
    others = [name for name in varied(runs) if name != parameter]
    return select(runs, **{name: runs[name].attrs["default"] for name in others})


def correlations(study: Study) -> Iterator[Claim]:
    runs = study.paper18()
    runs = runs.assign(inverse_modularity=1 / runs["modularity"])
    for one, other, steps, paper in [
        ("density", "clustering", None, 0.78),
        ("density", "clustering", range(10, 31), 0.84),
        ("density", "clustering", range(36, 51), 0.69),
        ("content_diversity", "content_spread", None, 0.52),
        ("r_explore", "retention", None, -0.31),
        ("recommendation_diversity", "inverse_modularity", None, 0.82),
    ]:
        ours = estimate(stats.correlations(runs, [one, other], step=steps, pool=True), "r")
        when = f", steps {steps[0]} to {steps[-1]}" if steps else ""
        yield Claim.effect(f"`{one}` with `{other}`{when}", paper, ours, percent=False)


def dynamics(study: Study) -> Iterator[Claim]:
    runs = select(study.dynamics, "convergence", recommender="gat")
    for metric, tolerance in TOLERANCES.items():
        moves = abs(runs[metric].sel(step=slice(SETTLED, None)).diff("step")).mean("step")
        text = f"Mean change per step in `{metric}` after step {SETTLED}"
        yield Claim.bound(
            text, f"under {tolerance}", mean(runs.assign(moves=moves), "moves"), at_most=tolerance
        )
    for metric, paper in {"satisfaction": 0.52, "density": 0.025, "clustering": 0.71}.items():
        yield Claim.level(f"Fixed point: `{metric}` at step 200", paper, mean(runs, metric))
    pushed, pushes = (
        select(study.dynamics, "stability"),
        ["initial_satisfaction", "initial_follows"],
    )
    radii = stats.stability(pushed, TOLERANCES, perturbed=pushes, steps=range(SETTLED, 200))
    calm, reactant = (estimate(radii.iloc[[row]], "radius") for row in range(2))
    yield Claim.level("The Jacobian's largest eigenvalue", 0.87, calm)
    yield Claim.bound("That eigenvalue makes the platform stable", "under 1", calm, at_most=1)
    yield Claim.bound("That eigenvalue with `beta_minus` 2", "above 1", reactant, at_least=1)
    runs = select(study.dynamics, "reactance", recommender="gat")
    ours = mean(select(runs, beta_minus=2), "satisfaction")
    yield Claim.level("`satisfaction` at step 100 with `beta_minus` 2", 0.1, ours)
    ours = estimate(stats.threshold(runs, "satisfaction", "beta_minus", 0.2), "threshold")
    yield Claim.level("The `beta_minus` at which it falls under 0.2", 1.8, ours)
