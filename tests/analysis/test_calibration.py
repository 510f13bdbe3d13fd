"""`coevo calibrate`, on the real engine."""

import json
import os
import shlex
import shutil

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import yaml

import coevo
from coevo.calibration import calibrate
from coevo.errors import InputError
from coevo.importers.cli import main as coevo_import
from support import ROOT, run_coevo

SMALL = {"n_users": 100, "steps": 10, "n_topics": 8, "recommender": "none"}
BRIEF = {"fits": 1, "generations": 2, "seeds": 0.5}
LIKES = {
    "base": SMALL,
    "fit": {"like_scale": [0.05, 0.9]},
    "targets": {"engagement_rate": 0.3},
    "search": BRIEF,
}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate(base, seeds):
    return coevo.run({"base": base, "seeds": seeds}, "known.h5", ranks=1, progress=False)


def import_graph(graph, name):
    nx.write_edgelist(graph, "edges.txt", data=False)
    assert coevo_import(["network", "edges.txt", "-o", name]) == 0


def test_known_parameters_are_recovered_and_the_others_are_named():
    truth = {"like_scale": 0.5, "initial_follows": 5}
    known = coevo.table(simulate(SMALL | truth, range(500, 600))).mean(numeric_only=True)
    study = {
        "base": SMALL,
        "fit": {
            "like_scale": {"from": 0.05, "to": 0.9, "start": 0.1},
            "initial_follows": {"from": 1, "to": 8, "start": 1.5},
            "casual_post_rate": [0, 0.25],
            "enthusiast_post_rate": [0, 0.25],
            "t_activate": [1, 9],
        },
        "targets": {"engagement_rate": known["engagement_rate"], "ties": known["ties"]}
        | {"posts_per_user_day": 0.125},
        "held_out": {"path_length": known["path_length"], "ties": 2 * known["ties"]},
        "search": {"fits": 2, "generations": 6, "seeds": 1},
    }
    result = calibrate(study, "out", ranks=1)
    best = result.fits.loc[1]
    assert best[list(truth)].to_dict() == pytest.approx(truth, rel=0.06)
    assert best["casual_post_rate"] + best["enthusiast_post_rate"] == pytest.approx(0.25, rel=0.06)
    assert result.parameters["verdict"].tolist() == [
        *["determined"] * 2,
        *["undetermined: others make up for it"] * 2,
        "undetermined: little effect",
    ]
    assert result.mean_error()[1] < 0.03
    held_out = result.errors.query("fit == 1 and held_out")["error"].tolist()
    assert held_out == pytest.approx([0, -0.5], abs=0.04)


def test_without_parameters_it_only_validates_and_rates_count_active_users():
    base = SMALL | {"casual_post_rate": 1, "enthusiast_post_rate": 1, "tau": 0.8}
    targets = {"posts_per_user_day": 4, "retention": {"value": 0, "scale": 2}}
    study = {"base": base, "targets": targets, "steps_per_day": 3, "search": BRIEF}
    posts, retention = calibrate(study, "out", ranks=1).errors.itertuples()
    assert (posts.simulated, posts.error) == (3, -0.25)
    runs = coevo.table(simulate(base, 50))["retention"]
    assert runs.mean() < 0.9
    assert (retention.error, retention.standard_error) == pytest.approx(
        (runs.mean() / 2, runs.sem() / 2), rel=1e-4
    )


def test_an_interrupted_calibration_resumes_to_the_same_fit(tmp_path):
    def interrupt(line):
        if line.startswith("generation 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        calibrate(LIKES, "resumed", ranks=1, progress=interrupt)
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("resumed/trials/*")}
    resumed, whole = (calibrate(LIKES, name, ranks=1) for name in ("resumed", "whole"))
    assert len(kept) == 2
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    pd.testing.assert_frame_equal(resumed.errors, whole.errors)
    # With nothing left to compute, a launcher that would fail is never started.
    again = calibrate(LIKES | {"held_out": {"ties": 1}}, "whole", launcher=["false"])
    assert again.fits.equals(whole.fits)


def test_the_command_fits_a_graph_and_writes_a_sweep_that_runs(tmp_path):
    import_graph(nx.gnm_random_graph(60, 400, seed=0, directed=True), "real.h5")
    study = {
        "base": {"steps": 2},
        "graph": "real.h5",
        "fit": {"initial_follows": [3, 7]},
        "targets": {"ties": "graph"},
        "compare": {"recommender": ["none", "similarity"]},
        "search": BRIEF,
    }
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(study))
    printed = run_coevo("calibrate", "mine.yaml", "-j", 1).stdout
    errors = pd.read_csv("results/mine/errors.csv").iloc[0]
    assert (errors["target"], errors["simulated"]) == (400, pytest.approx(400, rel=0.05))
    assert pd.read_csv("results/mine/distances.csv", index_col="fit").gt(0).all(axis=None)
    run_coevo(*shlex.split(printed.splitlines()[-1])[2:], "-o", "options.h5", "--seeds", 1)
    runs = coevo.table(coevo.open("options.h5"))
    assert list(runs["recommender"]) == ["none", "similarity"]
    assert (set(runs["n_users"]), set(runs["t_activate"])) == ({60}, {1})
    assert set(runs["initial_follows"]) == set(pd.read_csv("results/mine/fits.csv").iloc[:, 1])


def test_a_changed_network_is_simulated_anew_and_an_edited_sweep_is_kept(tmp_path):
    study = {"base": {"network": "start.h5", "steps": 0}, "graph": "start.h5", "search": BRIEF}
    for ties in (50, 70):
        import_graph(nx.gnm_random_graph(20, ties, seed=0, directed=True), "start.h5")
        result = calibrate(study | {"held_out": {"ties": "graph"}}, "out", ranks=1)
        assert result.errors["simulated"].tolist() == [ties]
        assert (result.distances == 0).all(axis=None)
        assert yaml.safe_load(result.sweep.read_text())["base"]["network"] == "../start.h5"
        result.sweep.write_text("edited")
    assert (tmp_path / "out/fitted.yaml.bak").read_text() == "edited"


def test_the_starting_structure_is_refused_however_it_is_given():
    import_graph(nx.gnm_random_graph(30, 200, seed=0, directed=True), "start.h5")
    shutil.copy("start.h5", "copy.h5")
    own = json.loads(run_coevo("measure", "start.h5", "--json").stdout)
    study = {"base": {"network": "start.h5"}, "graph": "copy.h5", "fit": {"tau": [0, 1]}}
    for value in ("graph", round(own["clustering"], 2)):
        with pytest.raises(InputError, match="target clustering, so freezing every tie"):
            calibrate(study | {"targets": {"clustering": value, "retention": 0.9}}, "out")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"targets": {"clustring": 0.2}}, "did you mean 'clustering'"),
        ({"targets": {"clustering": "graph"}}, "no graph is named"),
        ({"targets": {"clustering": "0,2"}}, "must be a number: '0,2'"),
        ({"targets": {"assortativity": 0}}, "scale"),
        ({"targets": {}}, "no targets"),
        ({"targets": {"precision_at_10": 0.1}}, "no run has a value of precision_at_10"),
        ({"fit": {"tau": {"from": 0, "to": 0.5, "start": 0.6}}}, "start must lie within"),
        ({"graph": "absent.h5"}, "there is no file"),
        ({"compare": {"recommender": ["none", "gta"]}}, "gat"),
        ({"compare": {"like_scale": [0.1]}}, "also fitted"),
    ],
)
def test_refusals_name_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        calibrate(LIKES | change, "out", ranks=1)


@pytest.mark.system
def test_the_fit_is_the_same_on_ranks_from_a_launcher():
    alone = calibrate(LIKES, "alone", ranks=1)
    launched = calibrate(LIKES, "launched", launcher=["mpirun", "-n", "2"])
    pd.testing.assert_frame_equal(launched.errors, alone.errors, check_exact=True)


def test_copies_of_the_command_under_a_launcher_are_refused():
    launched = os.environ | {"OMPI_COMM_WORLD_SIZE": "2"}
    assert "--launcher" in run_coevo("calibrate", "any.yaml", expect=2, env=launched).stderr


@pytest.mark.long
def test_the_papers_table_is_fitted_from_poor_starting_values():
    result = calibrate(ROOT / "sweeps/studies/table2.yaml", "out")
    assert result.mean_error()[1] < 0.03
    assert np.isfinite(result.mean_error(held_out=True)[1])
