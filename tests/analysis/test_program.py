"""The package with the real program, and on the files that it writes."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import h5py
import networkx as nx
import numpy as np
import pytest

import coevo
from coevo.program import find_program
from support import PROGRAM, ROOT, run_coevo

SMALL = {"n_users": 40, "steps": 12, "t_activate": 4, "recommender": "similarity"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_dict_is_run_extended_and_leaves_nothing_behind():
    sweep = {"base": SMALL, "seeds": range(2), "grid": {"tau": np.array([0.3, 1e-5])}}
    first = coevo.run(sweep, "out/r.h5", ranks=2)
    assert coevo.table(first).tau.tolist() == [0.3, 0.3, 1e-5, 1e-5]
    assert (first.retention.sel(step=0) == 1).all()
    more = coevo.run(sweep, "out/r.h5", ranks=1, seeds=3)
    assert more.sizes["run"] == 6
    assert more.density.sel(run=first.run).equals(first.density), "the older view still reads"
    assert more.attrs["sweep_name"] == "r"
    assert not list(Path().rglob(".sweep*"))


def test_a_dicts_paths_are_relative_to_the_working_directory():
    Path("ties.csv").write_text("follower,followee\na,b\nb,c\nc,a\n")
    run_coevo("import", "network", "ties.csv", "-o", "ties.h5")
    sweep = {"base": {"steps": 0}, "grid": {"network": ["ties.h5", None]}}
    assert coevo.table(coevo.run(sweep, "out/r.h5", ranks=1)).active_users.tolist() == [3, 100]


def test_a_file_is_run_with_overrides():
    Path("mine.yaml").write_text("base: {steps: 3}")
    ds = coevo.run("mine.yaml", "r.h5", overrides={"homophily": False, "n_users": np.int64(20)})
    assert (ds.homophily.item(), ds.n_users.item(), ds.sizes["step"]) == (False, 20, 4)


def test_the_programs_refusal_is_an_input_error():
    with pytest.raises(coevo.InputError, match=r"^[^\n]*n_user\b.*n_users") as raised:
        coevo.run({"base": {"n_user": 5}}, "r.h5")
    assert ".yaml" not in str(raised.value), "a dict has no file or line"


def test_the_program_is_found_by_variable_then_path(tmp_path, monkeypatch):
    (tmp_path / "coevo").symlink_to(PROGRAM)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_program() == str(PROGRAM)
    monkeypatch.setenv("COEVO_PROGRAM", "absent")
    with pytest.raises(coevo.CoevoError, match="COEVO_PROGRAM is 'absent'"):
        find_program()
    monkeypatch.delenv("COEVO_PROGRAM")
    assert find_program() == str(tmp_path / "coevo")


@pytest.mark.filterwarnings("ignore::coevo.IncompleteWarning")
def test_a_running_sweep_can_be_read_and_killing_python_stops_it():
    sweep = {"seeds": 2000, "base": {"recommender": "none", "n_users": 300}}
    code = (
        "import argparse, coevo; from coevo.command import run_command; "
        f"action = lambda _: coevo.run({sweep}, 'r.h5', ranks=2); "
        "raise SystemExit(run_command(argparse.ArgumentParser(), action))"
    )
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL) as python:
        try:
            while not (Path("r.h5").exists() and (live := coevo.open("r.h5")).sizes["run"]):
                assert python.poll() is None
                time.sleep(0.05)
            seen = coevo.table(live)
        finally:
            python.terminate()
    assert python.returncode == 75
    after = coevo.open("r.h5")
    assert after.attrs["pending"] > 0
    assert coevo.table(after).loc[seen.index].equals(seen)
    assert not json.loads(run_coevo("status", "r.h5", "--json").stdout)["running"]


def test_a_stored_network_is_the_replayed_one_and_has_the_runs_metrics():
    ds = coevo.run({"base": SMALL, "seeds": 2, "save": ["network"]}, "r.h5", ranks=1)
    stored, replayed = coevo.network("r.h5", run=1), coevo.network(ds, 1, replay=True)
    assert set(stored) == set(replayed) == set(range(40))
    assert set(stored.edges) == set(replayed.edges) and replayed.nodes[0]
    assert nx.reciprocity(stored) == pytest.approx(coevo.table(ds).reciprocity[1])
    with pytest.raises(coevo.InputError, match="has no run 2; its runs are 0 to 1"):
        coevo.network("r.h5", run=2)


def test_a_replay_that_differs_is_refused():
    coevo.run({"base": SMALL}, "r.h5", ranks=1).close()
    assert len(coevo.network("r.h5", run=0)) == 40
    with h5py.File("r.h5", "r+") as file:
        file["seed"][0] = 1
    with pytest.raises(coevo.CoevoError, match="other results"):
        coevo.network("r.h5", run=0)


def test_intervals_cover_zero_on_a_real_sweep_with_no_true_effect():
    """Seeds dealt into two arms: the model's own noise, with nothing between the arms."""
    ds = coevo.run({"base": SMALL, "seeds": 2000}, "r.h5", ranks=1)
    seed = ds.seed.values
    for name, values in {"tau": seed % 2, "gamma0": seed // 20, "seed": seed // 2}.items():
        ds.coords[name] = ("run", values, ds[name].attrs)
    metrics = ["transitivity", "modularity", "engagement_rate", "retention", "views", "ties"]
    rows = coevo.effect(ds, metrics, "tau", 0, 1)
    assert len(rows) == 600 and set(rows.seeds) == {10}
    assert 0.93 < ((rows.low <= 0) & (rows.high >= 0)).mean() < 0.985


@pytest.mark.system
def test_the_manuals_examples_agree():
    manual = (ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")
    (_, first), *others = re.findall(r"```(python|r)\n(.*?)```", manual, re.DOTALL)
    exec(first, names := {})
    expected = coevo.effect(names["fed"], "transitivity", "t_activate", 10, 40).difference.item()
    assert len(others) == 3
    for language, code in others:
        command = [sys.executable, "-c", code] if language == "python" else ["Rscript", "-e", code]
        assert float(subprocess.check_output(command)) == pytest.approx(expected, rel=1e-4)
    assert run_coevo("report", "timing.h5").stdout == "timing.html\n"
    assert "recommender none → gat (20 matched seeds" in Path("timing.html").read_text("utf-8")
