"""Means, matched differences and their intervals, against SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.power import TTestPower

import coevo
from coevo.stats.intervals import jackknife, mean_interval
from synthetic import dataset, factorial

# Student's sleep data: extra hours of sleep of ten patients under each of two drugs.
SLEEP = np.array(
    [
        [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0],
        [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4],
    ]
)
NOISES = {
    "normal": lambda random, shape: random.normal(size=shape),
    "skewed": lambda random, shape: random.lognormal(sigma=0.8, size=shape),
    "counts": lambda random, shape: random.poisson(1.0, size=shape),
}


def test_the_worked_case_agrees_with_scipy(tmp_path):
    design = factorial(10, drug=[1, 2]).assign(sleep=SLEEP.ravel()).sample(frac=1, random_state=1)
    ds = dataset(tmp_path, design, summary={"sleep": design.pop("sleep")})
    (row,) = coevo.effect(ds, "sleep", "drug", 1, 2).itertuples()
    assert (row.seeds, row.mean_first, row.difference) == pytest.approx((10, 0.75, 1.58))
    assert row.relative == pytest.approx(1.58 / 0.75)
    assert row.p == row.p_corrected == pytest.approx(stats.ttest_rel(*SLEEP).pvalue)
    (few,) = coevo.effect(coevo.select(ds, seed=range(6)), "sleep", "drug", 2, 1).itertuples()
    assert (few.low, few.high) == pytest.approx(
        stats.ttest_rel(*SLEEP[:, :6]).confidence_interval()
    )


def test_the_bootstrap_agrees_with_scipys_resampling(random):
    sample = random.lognormal(size=15)

    def distance(resample, axis):
        return np.abs(resample.mean(axis) - sample.mean()) / stats.sem(resample, axis)

    resampled = stats.bootstrap([sample], distance, n_resamples=50_000, method="percentile", rng=1)
    margin = np.quantile(resampled.bootstrap_distribution, 0.95) * stats.sem(sample)
    assert margin > 1.2 * stats.t.ppf(0.975, 14) * stats.sem(sample), "or Student's would pass"
    assert mean_interval(sample).high[0] - sample.mean() == pytest.approx(margin, rel=0.08)


def test_the_jackknife_of_a_mean_is_students_interval():
    _, low, high = jackknife(lambda kept: SLEEP[0, kept].mean(), range(10))
    assert (low, high) == pytest.approx(stats.ttest_1samp(SLEEP[0], 0).confidence_interval())


def test_degenerate_samples_get_no_false_precision():
    rows = [[0.0] * 10, [1.0] + [0.0] * 9, [2.0] + [np.nan] * 9, [np.nan] * 10]
    result = mean_interval(rows)
    np.testing.assert_allclose(result.mean, [0, 0.1, 2, np.nan])
    np.testing.assert_allclose(result.high, [0, 0.1 + 0.1 * stats.t.ppf(0.975, 9), np.nan, np.nan])
    np.testing.assert_allclose(result.p, [1, 2 * stats.t.sf(1, 9), np.nan, np.nan])


@pytest.mark.parametrize("seeds", [3, 10, 40])
@pytest.mark.parametrize("noise", NOISES)
def test_intervals_cover_a_null_effect(tmp_path, random, noise, seeds):
    design = factorial(seeds, trial=range(2000), arm=[0, 1])
    values = 5 + NOISES[noise](random, (2000, 2, seeds)) + NOISES[noise](random, (2000, 1, seeds))
    rows = coevo.effect(dataset(tmp_path, design, summary={"y": values.ravel()}), "y", "arm", 0, 1)
    for low, high in [(rows.low, rows.high), (rows.relative_low, rows.relative_high)]:
        assert 0.935 < ((low <= 0) & (high >= 0)).mean() < 0.985


def test_a_relative_interval_counts_the_divisors_noise(tmp_path, random):
    design = factorial(20, trial=range(1000), arm=[0, 1])
    values = random.normal(-10, 2, (1000, 1, 20)) + random.normal([[0], [5]], 0.2, (1000, 2, 20))
    rows = coevo.effect(dataset(tmp_path, design, summary={"y": values.ravel()}), "y", "arm", 0, 1)
    assert 0.925 < ((rows.relative_low < 0.5) & (rows.relative_high > 0.5)).mean() < 0.98


def test_pooling_resamples_whole_seeds(tmp_path, random):
    design = factorial(12, trial=range(1000), size=[1, 2, 3, 4], arm=[0, 1])
    values = random.normal(size=(1000, 1, 2, 12)) + random.normal(0, 0.2, (1000, 4, 2, 12))
    ds = dataset(tmp_path, design, summary={"y": values.ravel()})
    rows = coevo.effect(ds, "y", "arm", 0, 1, pool="size")
    np.testing.assert_allclose(
        rows.p, stats.ttest_rel(*values.mean(axis=1).T.swapaxes(0, 1)).pvalue
    )
    assert 0.925 < ((rows.low <= 0) & (rows.high >= 0)).mean() < 0.98


@pytest.mark.parametrize("correction", ["holm", "bonferroni"])
def test_other_parameters_get_rows_that_form_one_family(tmp_path, random, correction):
    design = factorial(8, size=[1, 2, 3], arm=[0, 1])
    values = random.normal(size=(3, 2, 8)) + np.outer([3, 2, 1], [0, 1])[..., None]
    ds = dataset(tmp_path, design, summary={"y": values.ravel(), "none": np.full(48, np.nan)})
    rows = coevo.effect(ds, None, "arm", 0, correction=correction).dropna(subset="p")
    p = stats.ttest_rel(values[:, 1], values[:, 0], axis=1).pvalue
    assert list(rows["size"]) == [1, 2, 3]
    expected = np.maximum.accumulate(np.sort(p) * ([3, 2, 1] if correction == "holm" else 3))
    np.testing.assert_allclose(rows.p_corrected.iloc[p.argsort()], expected)


def test_a_shared_baseline_counts_once(tmp_path, random):
    design = pd.concat([factorial(5, "one", arm=[0, 1]), factorial(5, "two", arm=[0, 2])])
    values = random.normal(size=(3, 5))
    ds = dataset(tmp_path, design, summary={"y": values[design.arm, design.seed]})
    assert list(coevo.effect(ds, "y", "arm", 0).seeds) == [5, 5]
    means = coevo.stats.means(ds)
    assert list(means.seeds) == [5, 5, 5]
    np.testing.assert_allclose(means.sd, values.std(axis=1, ddof=1))
    assert coevo.stats.means(ds, pool=True)["mean"].item() == pytest.approx(values.mean())
    assert list(coevo.effect(coevo.select(ds, "two"), "y", "arm", 0).seeds) == [5]


@pytest.mark.filterwarnings("ignore::coevo.IncompleteWarning")
def test_an_unfinished_sweep_uses_only_whole_pairs(tmp_path):
    design = factorial(6, size=[1, 100], arm=[0, 1])
    values = np.array(1000.0 * design.seed + design["size"] * design.arm)
    status = np.ones(24, int)
    status[[0, 19, 20]] = 0, 0, 2
    values[status != 1] = 1e9
    ds = dataset(tmp_path, design, summary={"y": values}, status=status)
    rows = coevo.effect(ds, "y", "arm", 0, 1)
    assert (list(rows.seeds), list(rows.difference)) == ([5, 4], [1, 100])
    assert list(rows.mean_first) == [3000, 3000]
    (pooled,) = coevo.effect(ds, "y", "arm", 0, 1, pool=True).itertuples()
    assert (pooled.seeds, pooled.difference, pooled.sd) == (3, 50.5, 0)


def test_one_baseline_serves_every_activation_time(tmp_path):
    design = pd.concat(
        [
            factorial(4, recommender=["none"], t_activate=[25, 30]),
            factorial(4, recommender=["gat", "random"], t_activate=[10, 40]),
        ]
    )
    fed = design.seed + (design.recommender != "none") * design.t_activate
    ds = dataset(tmp_path, design, summary={"y": fed, "clock": design.t_activate})
    rows = coevo.stats.versus_baseline(ds, "y")
    assert list(rows.second) == ["gat", "random"] * 2
    assert list(rows.difference) == list(rows.t_activate) == [10, 10, 40, 40]
    assert set(rows.seeds) == {4}
    with pytest.raises(coevo.InputError, match="t_activate cannot be ignored"):
        coevo.stats.versus_baseline(ds, "clock")
    with pytest.raises(coevo.InputError, match="the same t_activate, seed"):
        coevo.effect(ds, "y", "recommender", "none", "gat")


def test_each_run_can_be_taken_at_a_step_of_its_own(tmp_path):
    design = factorial(3, start=[0.1 + 0.2, 4.0])
    series = np.arange(8.0) * (1 + design.seed.to_numpy()[:, None])
    ds = dataset(tmp_path, design, {"y": series})
    assert coevo.effect(ds, "y", "start", 0.3, 4).difference.item() == 0
    later = coevo.effect(ds, "y", "start", 0.3, 4, step=ds.start.astype(int) + 2)
    assert (later.mean_first.item(), later.difference.item()) == (4, 8)
    path = coevo.stats.trajectory(ds, "y")
    assert list(path["mean"]) == [2 * step for step in range(8)] * 2


@pytest.mark.parametrize("size", [0.05, 0.5, 2.0])
def test_seeds_needed_agrees_with_statsmodels(size):
    pilot = pd.DataFrame({"sd": [2.0, np.nan], "mean_first": [-10.0, 1.0]})
    expected = np.ceil(TTestPower().solve_power(size / 2, alpha=0.01, power=0.9))
    for asked in [{"difference": size}, {"relative": size / 10}]:
        needed = coevo.stats.seeds_needed(pilot, **asked, alpha=0.01, power=0.9).seeds_needed
        assert needed[0] == expected and needed[1] is pd.NA
