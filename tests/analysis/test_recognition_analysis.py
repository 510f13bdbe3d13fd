"""The recognition model's tables, plots, report and claims, on files with chosen verdicts."""

import h5py
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import coevo
from coevo import recognition
from coevo.recognition.claims import claims
from coevo.recognition.report import sections
from coevo.report.content import Picture
from synthetic import factorial, write_results

HYPOTHESES = ["none", "top_paper", "top_paper_topic", "lightgcn"]


def results(path, design, verdicts):
    """The verdict's hypothesis has a loss of 0.4, and the others 0.5 and a little more."""
    verdicts, ones = np.asarray(verdicts), np.ones(len(design))
    design = design.assign(corpus="", exposure_scale=design.get("exposure_scale", 1.0))
    summary = {f"verdict_{name}": verdicts == name for name in [*HYPOTHESES, "cannot_tell"]}
    for place, name in enumerate(HYPOTHESES):
        summary[f"loss_{name}"] = np.where(verdicts == name, 0.4, 0.5 + place / 1000)
        summary |= {f"{kind}_{name}": place * ones for kind in ("z", "effect", "z_controlled")}
    summary |= {"z_runner_up": ones, "pairs": 500 * ones, "pairs_year": 2013 * ones}
    summary["planted_effect"] = 2 * design["exposure_scale"] + design["seed"] % 2 / 1000
    write_results(path, design, summary=summary)
    with h5py.File(path, "r+") as file:
        file.attrs["model"] = "recognition"
    return coevo.open(path)


@pytest.fixture
def mixed(tmp_path):
    design = factorial(5, truth=["real", "lightgcn", "none"], year=[2011, 2012])
    lightgcn = ["lightgcn"] * 6 + ["none", "none", "cannot_tell", "top_paper"]
    return results(tmp_path / "mixed.h5", design, ["none"] * 10 + lightgcn + ["none"] * 10)


@pytest.fixture
def power(tmp_path):
    design = factorial(5, truth=["top_paper", "lightgcn"], exposure_scale=[0.1, 0.25, 0.5, 1.0])
    named = np.repeat([5, 3, 4, 5, 0, 0, 0, 3], 5) > design["seed"]
    return results(tmp_path / "power.h5", design, design["truth"].where(named, "none"))


def test_verdicts_are_decoded_with_the_best_recommenders_evidence(mixed):
    runs = recognition.verdicts(mixed).query("truth == 'lightgcn' and year == 2012")
    assert runs["verdict"].tolist() == ["lightgcn", "none", "none", "cannot_tell", "top_paper"]
    assert runs["lowest_loss"].tolist() == ["lightgcn", "none", "none", "none", "top_paper"]
    assert runs["z"].tolist() == [3, 1, 1, 1, 1]


def test_rates_pool_years_only_when_asked_and_have_wilsons_intervals(mixed):
    assert recognition.rates(mixed)["runs"].tolist() == [5] * 6
    rates = recognition.rates(mixed, pool="year").set_index("truth")
    expected = [[1, 0, 0, 0], [0.6, 0.2, 0.1, 0.1], [0, 1, 0, 0]]
    assert rates.index.tolist() == ["none", "lightgcn", "real"]
    assert rates[["right", "none", "cannot_tell", "other"]].values.tolist() == expected
    interval = rates.loc["lightgcn", ["right_low", "right_high"]].tolist()
    assert interval == pytest.approx(binomtest(6, 10).proportion_ci(method="wilson"))


def test_the_matrix_mixes_no_settings_unasked(mixed):
    with pytest.raises(coevo.InputError, match="also differ in year"):
        recognition.matrix(mixed)
    losses = recognition.matrix(mixed, pool="year")
    assert losses.loc["lightgcn", "lightgcn"] == pytest.approx(0.6 * 0.4 + 0.4 * 0.503)
    drawn = recognition.plot_matrix(mixed, pool="year").images[0].get_array()
    assert drawn[1, 3] == pytest.approx(480 - 441.2)


def test_an_effect_is_detectable_only_if_every_larger_one_is(power):
    smallest = recognition.detectable(power).set_index("truth")
    assert smallest.loc["top_paper", "exposure_scale"] == 0.5
    assert smallest.loc["top_paper", "odds_ratio"] == pytest.approx(np.e, rel=1e-3)
    assert smallest.loc["lightgcn"].isna().all()
    assert recognition.detectable(power, power=0.6)["exposure_scale"].tolist() == [0.1, 1]


def test_plots_show_the_rates(mixed, power):
    curve = recognition.plot_power(power).lines[0]
    np.testing.assert_allclose(
        curve.get_xydata().T, [[0.2, 0.5, 1, 2], [1, 0.6, 0.8, 1]], atol=1e-3
    )
    bars = recognition.plot_rates(mixed, pool="year").containers
    assert [each[1].get_width() for each in bars] == pytest.approx([0.6, 0.2, 0.1, 0.1])


def test_a_run_that_experiments_share_counts_once(tmp_path):
    design = pd.concat([factorial(3, name, truth=["none"]) for name in "ab"], ignore_index=True)
    assert recognition.rates(results(tmp_path / "a.h5", design, ["none"] * 6))["runs"].item() == 3


def test_another_models_results_are_refused(tmp_path):
    write_results(tmp_path / "a.h5", factorial(2, size=[1]), summary={"x": [1, 2]})
    with pytest.raises(coevo.InputError, match="not of recognition"):
        recognition.rates(coevo.open(tmp_path / "a.h5"))


def test_the_report_has_what_the_runs_allow(mixed, power):
    def outline(ds):
        return [sum(isinstance(each, Picture) for each in part.blocks) for part in sections(ds)]

    verdict = next(sections(mixed)).blocks[0]
    assert "in 2013 in the generated corpus, the verdict is “none” in 10 of 10 runs" in verdict
    assert outline(mixed) == [0, 2, 1, 0]
    assert outline(power) == [1, 1, 1]
    assert outline(coevo.select(mixed, truth="real", year=2011, seed=0)) == [0, 1]


@pytest.mark.parametrize("works", [True, False])
def test_claims_follow_the_verdicts(tmp_path, works):
    design = factorial(5, "matrix", truth=HYPOTHESES)
    ds = results(tmp_path / "a.h5", design, design["truth"] if works else ["top_paper"] * 20)
    rates = [claim.verdict for claim in claims(lambda *_, **__: ds)][:4]
    assert rates == ["reproduced" if works else "not reproduced"] * 4
