"""Factorials, curves, correlations, mediation and dynamics, on planted truths and oracles."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.anova import AnovaRM

import coevo
from synthetic import dataset, factorial


def coverage(low, truth, high):
    return ((low <= truth) & (truth <= high)).mean()


def test_the_anova_agrees_with_statsmodels(tmp_path, random):
    design = factorial(6, a=[1, 2, 3], b=["x", "y"], c=[0.1, 0.2, 0.3, 0.4])
    y = design.a * design.c * 3 + design.seed + random.normal(size=len(design))
    ds = dataset(tmp_path, design, summary={"y": y})
    ours = coevo.stats.factorial(ds, order=3).set_index("term")
    oracle = AnovaRM(design.assign(y=y), "y", "seed", ["a", "b", "c"]).fit().anova_table
    oracle.index = oracle.index.str.replace(":", " × ")
    np.testing.assert_allclose(ours.loc[oracle.index, ["F", "df", "df_error"]], oracle.iloc[:, :3])
    assert ours.p["b"] == pytest.approx(oracle["Pr > F"]["b"])
    assert ours.share["a"] == pytest.approx(y.groupby(design.a).transform("mean").var() / y.var())
    cells = design.assign(y=y).pivot_table("y", "seed", "c")
    centred = np.cov(cells.sub(cells.mean(axis=1), axis=0).T)
    assert ours.epsilon["c"] == pytest.approx(np.trace(centred) ** 2 / (3 * np.sum(centred**2)))


def test_the_anova_keeps_its_level_when_noise_differs_between_levels(tmp_path, random):
    design = factorial(15, a=range(5))
    nulls = {f"y{i}": random.normal(size=75) * (1 + 9 * (design.a == 0)) for i in range(600)}
    rows = coevo.stats.factorial(dataset(tmp_path, design, summary=nulls))
    assert 0.025 < (rows.p < 0.05).mean() < 0.08
    assert (stats.f.sf(rows.F, rows.df, rows.df_error) < 0.05).mean() > 0.09


@pytest.mark.filterwarnings("ignore::coevo.IncompleteWarning")
def test_the_anova_of_an_unfinished_sweep(tmp_path):
    design = factorial(4, a=[1, 2], b=[1, 2, 3])
    summary = {"y": design.a * (design.seed + 0.1)}
    ds = dataset(tmp_path, design, summary=summary, status=[0] + [1] * 23)
    rows = coevo.stats.factorial(ds).set_index("term")
    assert rows.p["a"] == pytest.approx(stats.ttest_1samp([1.1, 2.1, 3.1], 0).pvalue)
    assert (rows.seeds["a"], rows.p["b"], rows.p["a × b"]) == (3, 1, 1)
    with pytest.raises(coevo.InputError, match="5 of its 6 cells"):
        coevo.stats.factorial(ds.isel(run=slice(3, None)))


def test_scaling_agrees_with_scipy_and_covers_the_true_exponent(tmp_path, random):
    sizes = [100, 500, 1000, 5000]
    design = factorial(6, trial=range(200), n_users=sizes)
    y = 0.8 * design.n_users**-0.1 * random.normal(1, 0.05, len(design))
    ds = dataset(tmp_path, design, summary={"y": y})
    fits = coevo.stats.scaling(ds, "y")
    assert 0.9 < coverage(fits.slope_low, -0.1, fits.slope_high) < 0.99
    means = y[:24].to_numpy().reshape(4, 6).mean(axis=1)
    power, log = (stats.linregress(np.log(sizes), each) for each in (np.log(means), means))
    expected = power.slope, np.exp(power.intercept), power.rvalue**2
    np.testing.assert_allclose(fits.loc[0, ["slope", "prefactor", "r_squared"]].tolist(), expected)
    (ours,) = coevo.stats.scaling(coevo.select(ds, trial=0), "y", law="log").itertuples()
    assert (ours.slope, ours.intercept) == pytest.approx(log[:2])


def test_a_threshold_is_interpolated_between_levels(tmp_path):
    design = factorial(4, push=[1.0, 2.0, 3.0, 4.0])
    y = np.repeat([0.9, 0.8, 0.0, 0.3], 4) + np.tile([-0.01, 0.01], 8)
    ds = dataset(tmp_path, design, summary={"y": y})
    (row,) = coevo.stats.threshold(ds, "y", "push", 0.2).itertuples()
    assert row.threshold_low < row.threshold == pytest.approx(2.75)
    assert np.isnan(coevo.stats.threshold(ds, "y", "push", 1).threshold.item())


def test_trends_agree_with_scipy(tmp_path, random):
    a, b = random.random((2, 30))
    design = factorial(3, a=a).assign(b=b.repeat(3))
    y = (design.a**3 + random.normal(0, 0.1, 90)).to_numpy()
    rows = coevo.stats.trends(dataset(tmp_path, design, summary={"y": y}), "y", ["a", "b"])
    rhos = [[stats.spearmanr(x, each).statistic for each in y.reshape(30, 3).T] for x in (a, b)]
    np.testing.assert_allclose(rows.rho, np.mean(rhos, axis=1))
    np.testing.assert_allclose(rows.p, stats.ttest_1samp(rhos, 0, axis=1).pvalue)


def test_correlations_agree_with_scipy_and_keep_configurations_apart(tmp_path, random):
    design = factorial(20, trial=range(300))
    x, y = random.multivariate_normal([0, 0], [[1, -0.5], [-0.5, 1]], 6000).T + [design.trial] * 2
    ds = dataset(tmp_path, design, summary={"x": x, "y": y})
    rows = coevo.stats.correlations(ds)
    assert rows.r[0] == pytest.approx(stats.pearsonr(x[:20], y[:20]).statistic)
    assert 0.91 < coverage(rows.low, -0.5, rows.high) < 0.985
    assert ((rows.p < 0.05) == (rows.high < 0)).all()
    pooled = coevo.stats.correlations(ds, ["x", "trial"], pool=True)
    assert pooled.r.item() == pytest.approx(stats.pearsonr(x, design.trial).statistic)


def test_the_steps_of_one_seed_are_not_independent_evidence(tmp_path, random):
    design = factorial(25, trial=range(150))
    x, y = random.normal(size=(2, len(design), 20)).cumsum(axis=2)
    rows = coevo.stats.correlations(dataset(tmp_path, design, {"x": x, "y": y}), step=range(20))
    assert 0.89 < coverage(rows.low, 0, rows.high) < 0.99


def test_mediation_recovers_planted_paths_and_agrees_with_statsmodels(tmp_path, random):
    design = factorial(40, trial=range(100), arm=[0, 1])
    arm, noise = design.arm.to_numpy(), random.normal(size=(3, len(design)))
    bridge, bystander = 3 * arm + noise[0], 2 * arm + noise[1]
    y = 2 * bridge + 4 * arm + noise[2]
    series = {"bridge": np.where(np.c_[arm == 0, arm == 1], bridge[:, None], np.nan)}
    ds = dataset(tmp_path, design, series, {"bystander": bystander, "y": y})
    rows = coevo.stats.mediation(ds, "y", "arm", 0, 1, {"bridge": ds.arm, "bystander": None})
    for path, truth in {"bridge": 6, "bystander": 0, "direct": 4, "total": 10}.items():
        paths = rows[rows.path == path]
        assert coverage(paths.low, truth, paths.high) > 0.88
        assert paths.share.mean() == pytest.approx(truth / 10, abs=0.02)
    first, second = np.c_[y, bridge, bystander][:80].reshape(2, 40, 3)
    change, level = second - first, (second + first)[:, 1:] / 2
    fit = sm.OLS(change[:, 0], sm.add_constant(np.c_[change[:, 1:], level - level.mean(0)])).fit()
    expected = [*fit.params[1:3] * change[:, 1:].mean(axis=0), fit.params[0]]
    np.testing.assert_allclose(rows.effect[:3], expected, rtol=1e-4)
    assert "nothing left out" in rows.attrs["assumptions"]
    with pytest.raises(coevo.InputError, match="needs 6 matched seeds, and has 5"):
        coevo.stats.mediation(coevo.select(ds, seed=range(5)), "y", "arm", 0, 1, {"bystander": 0})


def test_convergence_tells_settling_from_slow_drift(tmp_path):
    steps, scale = np.arange(201), np.linspace(0.9, 1.1, 5)[:, None]
    thinned = np.where(steps % 5 == 0, scale * steps / 2000, np.nan)
    series = {"decays": scale * 0.9**steps, "creeps": thinned, "swings": scale * (-1) ** steps}
    ds = dataset(tmp_path, factorial(5, fixed=[1]), series)
    rows = coevo.stats.convergence(ds, dict.fromkeys(series, 0.001)).set_index("metric")
    np.testing.assert_array_equal(rows.settles_at, [np.ceil(np.log(0.01) / np.log(0.9)), 0, np.nan])
    assert 0 < rows.low["creeps"] < rows.drift["creeps"] == pytest.approx(1 / 2000)


@pytest.mark.parametrize("radius", [0.8, 1.05])
def test_stability_recovers_a_known_jacobian(tmp_path, random, radius):
    jacobian = np.array([[radius, 0.3], [0.0, 0.5]])
    design = factorial(30, push_x=[0.0, 1.0], push_y=[0.0, 1.0])
    lasting = random.normal(size=(30, 2))[design.seed]
    states = [design[["push_x", "push_y"]].to_numpy()]
    for _ in range(30):
        states.append(states[-1] @ jacobian.T + lasting + random.normal(0, 0.02, (120, 2)))
    x, y = np.transpose(states)
    ds = dataset(tmp_path, design, {"x": x, "y": y})
    (row,) = coevo.stats.stability(ds, ["x", "y"], perturbed=["push_x", "push_y"]).itertuples()
    np.testing.assert_allclose(row.jacobian, jacobian, atol=0.02)
    assert row.low < radius < row.high < row.low + 0.02


def test_stability_from_seeds_alone(tmp_path, random):
    noise = pd.DataFrame(random.normal(size=(100, 40)))
    series = {"x": noise.ewm(alpha=0.3, adjust=False).mean().T.to_numpy() + np.arange(100)}
    ds = dataset(tmp_path, factorial(40, fixed=[1]), series | {"flat": np.ones((40, 100))})
    (row,) = coevo.stats.stability(ds, "x", steps=range(10, 100)).itertuples()
    assert row.low < 0.7 < row.high < 0.75
    with pytest.raises(coevo.InputError, match="no Jacobian"):
        coevo.stats.stability(ds, ["x", "flat"])
