"""Running again after the sweep, its inputs or the program have changed."""

import random
import shutil

import h5py
import numpy as np
import pytest

import coevo
from support import ROOT, run_coevo
from toy import DONE, assert_right, read, write_input

FIXTURES = ROOT / "tests" / "fixtures" / "results"
RULES = {"seeds": 2, "grid": {"rule": ["add", "double", "halve"]}}


def identities(found):
    columns = ("run", "experiment", "rate", "rule", "steps", "seed")
    return list(zip(*(found[name].tolist() for name in columns), strict=True))


def test_a_complete_sweep_is_left_untouched_however_it_is_written(lab):
    lab.write(seeds=2, experiments={"a": {"grid": {"rate": [1, 2]}}, "b": {"base": {"steps": 5}}})
    lab.run()
    before = lab.output.read_bytes()
    lab.sweep.write_text(
        "# Reordered\nexperiments:\n  b: {base: {steps: 5, rule: add}}\n"
        "  a: {grid: {rate: [2.0, 1e0]}}\nseeds: [1, 0]\n"
    )
    lab.run(ranks=2)
    assert not lab.started() and lab.output.read_bytes() == before


def test_growing_appends_rows_and_computes_only_those(lab):
    lab.write(seeds=2, experiments={"a": {"grid": {"rate": [1, 2]}}})
    lab.run()
    before = identities(lab.read())
    grown = {
        "new": {"base": {"rate": 2}, "grid": {"steps": [3, 9]}},
        "a": {"grid": {"rate": [0, 1, 2]}},
    }
    lab.write(seeds=3, experiments=grown)
    assert lab.plan()["to_compute"] == 8
    lab.run()
    assert identities(lab.assert_complete(15))[:4] == before
    assert len(lab.started()) == 8


def test_fewer_seeds_keep_the_finished_ones_and_their_numbers(lab):
    lab.write(seeds=3, grid={"rate": [1, 2]}, base={"trouble": "fail", "troubled_seed": 1})
    lab.run(expect=1)
    lab.run("--seeds", 1)
    found = lab.assert_complete(4)
    assert (found["run"].tolist(), found["seed"].tolist()) == ([0, 2, 3, 5], [0, 2, 0, 2])
    assert not lab.started()
    assert "matches" in lab.call("replay", lab.output, "--run", 5).stdout
    assert "has no run 4" in lab.call("replay", lab.output, "--run", 4, expect=2).stderr


def test_renaming_or_removing_an_experiment_that_orphans_nothing_just_works(lab):
    lab.write(experiments={"a": {"grid": {"rate": [1, 2]}}, "b": {"base": {"rate": 2}, "seeds": 2}})
    lab.run()
    lab.write(experiments={"c": {"grid": {"rate": [1, 2]}}})
    lab.run()
    found = lab.assert_complete(3)
    assert (found["run"].tolist(), set(found["experiment"])) == ([0, 1, 3], {"c"})
    assert not lab.started()


def test_any_sequence_of_edits_computes_each_run_once(lab):
    chance, held = random.Random(1), set()
    for _ in range(20):
        experiments = {
            name: {
                "grid": {"rate": chance.sample(range(4), chance.randint(1, 3))},
                "seeds": chance.sample(range(4), chance.randint(1, 3)),
            }
            for name in chance.sample("abc", chance.randint(1, 3))
        }
        rows = {
            (name, rate, seed)
            for name, it in experiments.items()
            for rate in it["grid"]["rate"]
            for seed in it["seeds"]
        }
        lab.write(experiments=experiments, save=["network"] * chance.randint(0, 1))
        lab.run("--drop-stale")
        asked = {row[1:] for row in rows}
        assert sorted((run.rate, run.seed) for run in lab.started()) == sorted(asked - held)
        held = asked | {run for run in held if run[0] in {rate for rate, _ in asked}}

        found = lab.assert_complete(len(lab.read()["run"]))
        stored = list(zip(found["experiment"], found["rate"], found["seed"], strict=True))
        assert len(set(stored)) == len(stored) and rows <= set(stored)
        runs = [row[1:] for row in stored]
        assert set(runs) == held
        assert found["same_as"].tolist() == [found["run"][runs.index(run)] for run in runs]


@pytest.mark.parametrize(
    ("experiments", "change"),
    [
        ({"a": {"grid": {"rate": [1, 3]}}, "b": {}}, "'a', rate was 2 and is now"),
        ({"a": {"grid": {"rate": [1, 2]}}, "b": {"base": {"negate": True}}}, "negate was false"),
        ({"a": {"grid": {"rate": [1, 2]}}}, "experiment 'b' is gone"),
    ],
)
def test_orphaning_runs_is_refused_until_drop_stale(lab, experiments, change):
    lab.write(seeds=2, experiments={"a": {"grid": {"rate": [1, 2]}}, "b": {}})
    lab.run()
    before = lab.output.read_bytes()
    (lab.folder / "s.h5.bak").write_text("an older backup")
    lab.write(seeds=2, experiments=experiments)
    message = lab.refusal()
    assert "2 finished runs" in message and change in message
    lab.run("--drop-stale")
    lab.assert_complete(2 * (1 + len(experiments)))
    assert (lab.folder / "s.h5.bak2").read_bytes() == before
    assert (lab.folder / "s.h5.bak").read_text() == "an older backup"


def test_an_input_is_known_by_its_contents(lab):
    source = write_input(lab.folder / "a.h5", np.array([[1, 2]], np.int64))
    lab.write(seeds=2, base={"data": "a.h5"})
    lab.run(ranks=2)
    source.unlink()
    assert "matches" in lab.call("replay", lab.output, "--run", 1).stdout

    write_input(lab.folder / "b.h5", np.array([[1, 2]], np.uint8), note="moved and saved anew")
    lab.write(seeds=3, base={"data": "b.h5"})
    lab.run()
    lab.assert_complete(3, offset=3)
    assert len(lab.started()) == 1

    write_input(lab.folder / "b.h5", [[2, 1]])
    assert "the contents of b.h5 (data) have changed" in lab.refusal()


def test_inputs_that_share_a_name_stay_apart(lab):
    for value in (1, 2):
        (lab.folder / str(value)).mkdir()
        write_input(lab.folder / str(value) / "a.h5", [value + 0.5])
    lab.write(grid={"data": ["1/a.h5", "2/a.h5", None]})
    lab.run()
    lab.run("--seeds", 2)
    found = lab.assert_complete(6, offset=np.array([1.5, 2.5, 0] * 2))
    assert len(set(found["data"])) == 3 and len(lab.started()) == 3


def test_a_build_with_more_parameters_and_outputs_recomputes_nothing(lab):
    lab.write(**RULES)
    lab.run()
    before = lab.read()
    lab.switch("upgraded")
    assert "missing from 6 finished runs" in lab.run("--seeds", 3).stderr
    found = lab.assert_complete(9)
    for column in ("checksum", "cost", "arithmetic"):
        np.testing.assert_array_equal(found[column][:6], before[column])
    assert sorted(run.seed for run in lab.started()) == [0, 0, 0, 2, 2, 2]
    assert found["bonus"].tolist() == [0] * 9
    assert found["has_metric"][:, 0].tolist() == [0] * 6 + [1] * 3
    assert np.isnan(found["series"][:6, 0]).all()
    assert lab.status("--verify")["missing"] == {"square": 6, "first": 6}
    assert "matches" in lab.call("replay", lab.output, "--run", 2).stdout

    lab.run("--seeds", 3)
    assert not lab.started()
    lab.run("--seeds", 3, "--recompute")
    assert len(lab.started()) == 6 and lab.status()["missing"] == {}
    assert lab.assert_complete(9)["series"][:, 0, 3].tolist() == [9] * 9


def test_an_older_build_keeps_what_it_does_not_know(lab):
    older = lab.program
    lab.switch("upgraded")
    lab.write(**RULES)
    lab.run()
    lab.program = older
    lab.run("--seeds", 3)
    found = lab.assert_complete(9)
    assert found["metric"].tolist() == ["level", "odd", "square"]
    assert found["series"][:6, 2, 3].tolist() == [9] * 6
    assert lab.status("--verify")["missing"] == {"square": 3, "first": 3}


@pytest.mark.parametrize(
    ("setting", "cause"), [("bonus=1", "no such parameter"), ("rule=triple", "does not accept")]
)
def test_values_that_a_build_cannot_express_are_stale(lab, setting, cause):
    older = lab.program
    lab.switch("upgraded")
    lab.write()
    lab.run("--set", setting)
    lab.program = older
    assert cause in lab.refusal()
    assert cause in lab.call("replay", lab.output, "--run", 0, expect=2).stderr


def test_a_changed_rule_is_stopped_even_if_only_the_dearest_choice_shows_it(lab):
    lab.write(points=[{"rule": "add"}, {"rule": "double"}, {"rule": "halve", "nap": 1.05}])
    lab.run()
    lab.switch("edited")
    assert "on repeating run 2, its level differs" in lab.refusal()


@pytest.mark.parametrize(("option", "last"), [("--accept-build", 0.75), ("--recompute", 0.375)])
def test_a_changed_rule_can_be_accepted_or_recomputed(lab, option, last):
    lab.write(base={"rule": "halve"})
    lab.run()
    lab.switch("edited")
    lab.run(option)
    assert lab.read()["summary"][0, 0] == last
    assert (lab.folder / "s.h5.bak").exists() == (option == "--recompute")
    for again in ([], [option]):
        lab.run(*again)
        assert not lab.started()


@pytest.fixture
def from_another_cpu(lab):
    lab.write(base={"rule": "halve"})
    lab.run()
    with h5py.File(lab.output, "r+") as file:
        file["arithmetic"][0, 18] = b"?"
    lab.switch("edited")
    return "cannot tell whether this build follows the same rules"


def test_another_cpu_is_not_blamed_for_a_difference_but_is_mentioned(lab, from_another_cpu):
    assert from_another_cpu in lab.run().stderr


def test_python_passes_that_warning_on(lab, from_another_cpu, monkeypatch):
    for name, value in (lab.environment | {"COEVO_PROGRAM": lab.program}).items():
        monkeypatch.setenv(name, str(value))
    with pytest.warns(UserWarning, match=from_another_cpu):
        coevo.run(lab.sweep, lab.output, ranks=1)


def test_versions_of_the_rules_are_never_mixed(lab):
    lab.write(seeds=2)
    lab.run()
    lab.switch("revised")
    assert "version 1 of the rules" in lab.refusal("--accept-build")
    lab.run("--recompute")
    assert len(lab.started()) == 2
    lab.switch("renamed")
    assert "another model" in lab.refusal()


def test_networks_are_saved_packed_and_added_on_request(lab):
    experiments = {"a": {"grid": {"nodes": [0, 4, 50]}}, "b": {}}
    lab.write(experiments=experiments)
    lab.run()
    plain = lab.read()["checksum"]
    lab.write(seeds=2, experiments=experiments, save=["network"])
    lab.run(ranks=2)
    assert lab.assert_complete(8)["saved_networks/node_count"].tolist() == [-1] * 4 + [0, 4, 50, 4]
    lab.run("--recompute")
    found = lab.assert_complete(8)
    assert found["saved_networks/node_count"].tolist() == [0, 4, 50, 4] * 2
    assert len(found["saved_networks/edges"]) == 3 * 58
    np.testing.assert_array_equal(found["checksum"][:4], plain)


def test_a_file_of_format_1_opens_and_extends(lab):
    for name in ("toy.yaml", "toy.h5"):
        shutil.copy(FIXTURES / name, lab.folder)
    lab.sweep, lab.output = lab.folder / "toy.yaml", lab.folder / "toy.h5"
    write_input(lab.folder / "ring.h5", [[0, 1], [1, 2], [2, 0]])
    before = lab.read()
    assert [lab.status("--verify")[key] for key in ("done", "pending", "failed")] == [7, 2, 1]

    lab.environment["TOY_HEALED"] = "1"
    lab.run("--seeds", 3, "--retry-failed")
    found = lab.read()
    assert found["status"].tolist() == [DONE] * 15
    assert_right(found, offset=np.where(found["data"] == "", 0, 6))
    kept = np.flatnonzero(before["status"] == DONE)
    np.testing.assert_array_equal(found["cost"][kept], before["cost"][kept])


def test_a_platform_file_of_format_1_opens_and_extends(tmp_path):
    output = shutil.copy(FIXTURES / "platform.h5", tmp_path)
    before = read(output)
    run_coevo("status", output, "--verify")
    run_coevo("run", FIXTURES / "platform.yaml", "-o", output, "--seeds", 2, "--accept-build")
    found = read(output)
    assert found["status"].tolist() == [DONE] * 4
    np.testing.assert_array_equal(found["checksum"][:2], before["checksum"])
