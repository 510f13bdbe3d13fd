"""`coevo sensitivity`, on the real engine with models whose indices are known."""

import math

import numpy as np
import pandas as pd
import pytest
import yaml

import coevo
from coevo.errors import InputError
from coevo.sensitivity import sensitivity, write_design
from coevo.study import Range
from support import BUILD, run_coevo

CUBE = {name: [-math.pi, math.pi] for name in ("x1", "x2", "x3")}


@pytest.fixture
def analyse(monkeypatch, tmp_path):
    monkeypatch.setenv("COEVO_PROGRAM", str(BUILD / "tests" / "tools" / "ishigami"))
    monkeypatch.chdir(tmp_path)

    def call(**study):
        study = {"model": "ishigami", "vary": CUBE, "seeds": 1} | study
        return sensitivity(study, "out", ranks=1, progress=False)

    return call


def test_sobol_indices_of_ishigami(analyse):
    first, second = (1 + 0.1 * math.pi**4 / 5) ** 2 / 2, 7**2 / 8
    joint = 0.1**2 * math.pi**8 * (1 / 18 - 1 / 50)
    variance = first + second + joint
    found = analyse(method="sobol", samples=2048, metrics="ishigami").sort_values("parameter")
    for name, parts in {
        "first_order": [first, second, 0],
        "total": [first + joint, second, joint],
    }.items():
        known = np.array(parts) / variance
        np.testing.assert_allclose(found[name], known, atol=0.01)
        assert (found[f"{name}_low"] < known).all()
        assert (known < found[f"{name}_high"]).all()
        assert (found[f"{name}_high"] - found[f"{name}_low"] < 0.15).all()


def test_morris_gives_a_plane_its_rise_over_each_range(analyse):
    found = analyse(metrics=["plane"], seeds=3, vary={"x1": [0, 1], "x2": [0, 3], "x3": [0, 1]})
    assert list(found["parameter"]) == ["x2", "x1", "x3"]
    np.testing.assert_allclose(
        found[["mu", "mu_star", "sigma"]], [[-15, 15, 0], [2, 2, 0], [0, 0, 0]], atol=1e-4
    )


@pytest.mark.parametrize("method", ["morris", "sobol"])
def test_more_samples_extend_the_sweep(analyse, method):
    analyse(method=method, samples=4, metrics="ishigami")
    before = coevo.table(coevo.open("out/runs.h5"))
    analyse(method=method, samples=16, metrics="ishigami")
    after = coevo.table(coevo.open("out/runs.h5"))
    assert len(after) > len(before)
    assert list(after["seconds"][: len(before)]) == list(before["seconds"])


def test_an_undefined_or_constant_outcome_has_no_indices(analyse):
    with pytest.warns(UserWarning) as said:
        found = analyse(metrics=["root", "one", "plane"]).set_index("metric")["mu_star"]
    assert found[["root", "one"]].isna().all()
    assert found["plane"].notna().all()
    assert "root is undefined at" in str(said[0].message)
    assert "one is the same at every point" in str(said[1].message)


def test_the_command_takes_over_a_design_that_was_run_elsewhere(tmp_path):
    study = {
        "base": {"n_users": 40, "steps": 5, "recommender": "none"},
        "vary": {"like_scale": [0.1, 0.9], "t_activate": [1, 5]},
        "metrics": ["engagement_rate"],
        "samples": 4,
    }
    (tmp_path / "likes.yaml").write_text(yaml.safe_dump(study))
    advice = run_coevo("sensitivity", "likes.yaml", "--design-only", cwd=tmp_path).stdout
    run_coevo("run", *advice.split()[3:], cwd=tmp_path)
    printed = run_coevo("sensitivity", "likes.yaml", "-j", 1, cwd=tmp_path).stdout
    found = pd.read_csv(tmp_path / "results/likes/indices.csv", index_col="parameter")["mu_star"]
    assert found["like_scale"] > 0.1
    assert found["t_activate"] == 0
    assert printed.index("like_scale") < printed.index("t_activate")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("vary: {tua: [0, 1]}", "did you mean 'tau'"),
        ("vary: {tau: [0, 2]}", "tau: the range must rise, and lie within 0 to 1"),
        ("vary: {tau: 0.5}", "tau must be .from, to."),
        ("vary: {tau: {from: 0, to: 1, log: true}}", "a range above 0"),
        ("vary: {feed_size: [1.5, 3]}", "whole numbers"),
        ("vary: {homophily: [0, 1]}", "a boolean has no range"),
        ("vary: {tau: [0, 1], tau: [0, 0.5]}", "tau is given twice .* line 2"),
        ("vary: {tau: [0, 1]}\nbase: {tau: 1}", "also fixed in base"),
        ("vary: {tau: [0, 1]}\nbase: {steps: -1}", "study.yaml: .*steps"),
        ("vary: {tau: [0, 1]}\nbase: {steps: 010}", "'010' is ambiguous"),
        ("vary: {tau: [0, 1]}\nbase: {n_users: 10.000}", "'10.000' is ambiguous"),
        ("vary: {n_users: [5, 10.000]}", "to: '10.000' is ambiguous"),
        ("vary: {tau: [0, 1.000]}\nseeds: 1.000", "seeds: '1.000' is ambiguous"),
        ("vary: {tau: [0, 1]}\nmethod: sobol\nsamples: 100", "such as 128"),
        ("vary: {tau: [0, 1]}\nsamples: 1e9", "samples must be a whole number from 2 to"),
        ("vary: {tau: [0, 1]}\nsmaples: 8", "did you mean 'samples'"),
        ("", "at least one parameter"),
    ],
)
def test_refusals_name_the_cause(tmp_path, text, cause):
    (tmp_path / "study.yaml").write_text(f"metrics: [retention]\n{text}")
    with pytest.raises(InputError, match=cause):
        write_design(tmp_path / "study.yaml", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_ranges_spread_positions_evenly():
    whole = [Range("n", 1, 4, whole=True).value(at) for at in np.linspace(0, 1, 400)]
    assert np.bincount(whole).tolist() == [0, 100, 100, 100, 100]
    decades = Range("rate", 1e-4, 1, log=True)
    assert (decades.value(0.25), decades.position(0.1)) == (1e-3, pytest.approx(0.75))
