"""`coevo run` from nothing: the file that it writes, on any number of ranks, and what it says."""

import os
import pty
import re

import h5py
import numpy as np
import pytest
import xarray as xr

from support import run_coevo
from toy import read, write_input

SHARED_BASELINE = {
    "rates": {"grid": {"rate": [0.5, 2]}},
    "rules": {"grid": {"rule": ["add", "halve"], "steps": [3, 6]}, "seeds": [1, 4_000_000_000]},
}


def test_the_file_is_laid_out_as_documented(lab):
    lab.write(seeds=2, experiments=SHARED_BASELINE)
    lab.run()
    found = lab.assert_complete(12)
    assert found["run"].tolist() == list(range(12))
    assert found["config"].tolist() == [config for config in range(6) for _ in range(2)]
    assert found["experiment"].tolist() == ["rates"] * 4 + ["rules"] * 8
    assert found["same_as"].tolist() == [0, 1, 2, 3, 1, *range(5, 12)]
    assert found["last_step"].tolist() == found["steps"].tolist()
    assert found["step"].tolist() == list(range(7))
    assert found["has_metric"].all() and found["has_quantity"].all()
    assert (found["cost"][:, 0] > 0).all() and found["resource"][0] == "seconds"
    assert len(lab.started()) == 11
    with h5py.File(lab.output) as file:
        assert file.attrs["sweep"] == lab.sweep.read_text()
        assert found["arithmetic"][0].split("; ")[0] == file.attrs["build"]
        types = {name: item.attrs.get("parameter_type") for name, item in file.items()}
        assert [types[name] for name in ("steps", "rate", "rule", "negate", "data", "seed")] == [
            *("integer", "real", "choice", "boolean", "file", None)
        ]
        assert (file["rate"].attrs["default"], file["rule"].attrs["default"]) == (0.5, "add")
    assert sorted(path.name for path in lab.folder.glob("s.h5*")) == ["s.h5", "s.h5.lock"]


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_plain_xarray_reads_every_group(lab, engine):
    write_input(lab.folder / "ring.h5", [[0, 1], [1, 2]])
    lab.write(seeds=2, base={"data": "ring.h5"}, save=["network"])
    lab.run()
    with xr.open_datatree(lab.output, engine=engine) as tree:
        tree.load()
    assert tree.series.dims == ("run", "metric", "step")
    assert tree.series.sel(metric="level", step=2).values.tolist() == [5, 105]
    assert tree.negate.dtype == bool and tree.seed.dtype == np.int64
    assert tree["data"].values.tolist() == ["ring.h5"] * 2
    assert tree.cause.values.tolist() == ["", ""]
    assert tree["saved_networks/edge_count"].values.tolist() == [4, 8]
    assert tree["saved_inputs/0/edges"].values.tolist() == [[0, 1], [1, 2]]


def test_a_model_needs_no_time_series(lab):
    lab.switch("timeless")
    lab.write(seeds=3)
    lab.run()
    lab.run("--seeds", 4)
    with xr.open_dataset(lab.output) as file:
        assert file.series.shape == (4, 0, 0)
        assert file.summary.sel(quantity="last").values.tolist() == [1.5, 101.5, 201.5, 301.5]


def test_checksums_depend_on_neither_ranks_nor_order(tmp_path):
    experiments = [
        "  a: {grid: {recommender: [gat, similarity], t_activate: [2, 5]}}\n",
        "  b: {base: {t_activate: 2}, grid: {n_users: [20, 30]}}\n",
    ]
    seen = []
    for ranks, order in [(None, 1), (2, -1), (5, 1)]:
        sweep, output = tmp_path / "s.yaml", tmp_path / f"{ranks}.h5"
        head = "seeds: 3\nbase: {n_users: 30, steps: 8, gat_epochs: 5}\nexperiments:\n"
        sweep.write_text(head + "".join(experiments[::order]))
        run_coevo("run", sweep, "-o", output, ranks=ranks)
        found = read(output)
        columns = ("experiment", "recommender", "t_activate", "n_users", "seed", "checksum")
        seen.append(sorted(zip(*(found[name] for name in columns), strict=True)))
    assert seen[0] == seen[1] == seen[2]
    assert len({row[-1] for row in seen[0]}) == 15


def test_every_rank_computes_and_the_longest_runs_go_first(lab):
    lab.write(seeds=3, grid={"nap": [0.02, 0.3, 0.1]})
    errors = lab.run("-j", 3).stderr.splitlines()
    lab.assert_complete(9)
    firsts = {run.process: run.nap for run in reversed(lab.started())}
    assert list(firsts.values()) == [0.3] * 3
    assert errors[0] == "s: 9 of 9 runs to do, on 3 ranks" and "is complete" in errors[-1]


def test_many_short_runs_are_each_computed_once(lab):
    lab.write(
        seeds=700, experiments={"a": {"grid": {"rate": [1, 2, 3]}}, "b": {"base": {"rate": 2}}}
    )
    assert lab.run("--quiet", ranks=3).stderr == ""
    lab.assert_complete(2800)
    assert len(lab.started()) == len({run[:2] for run in lab.started()}) == 2100


def test_a_batch_that_was_underestimated_is_handed_back(lab):
    lab.write(
        base={"candour": 0},
        experiments={"a": {"seeds": 9}, "b": {"seeds": 4, "base": {"nap": 0.6}}},
    )
    lab.run(ranks=2)
    lab.assert_complete(13)
    assert len({run.process for run in lab.started() if run.nap}) == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_terminal_gets_a_bar(lab, jobs):
    lab.write(seeds=4, base={"nap": 0.15})
    screen, terminal = pty.openpty()
    with lab.running("-j", jobs, stderr=terminal) as process:
        assert process.wait(60) == 0
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"\r\[#+-*\] \d/4 runs, [\d.]+/\w+, [\d.]+ s left", shown)


def test_the_default_output_and_its_folder_are_made(lab):
    lab.write()
    lab.call("run", lab.sweep, cwd=lab.folder)
    assert read(lab.folder / "results" / "s.h5")["status"].tolist() == [1]


@pytest.mark.parametrize(
    "name", ["a b/ü'$x\".h5", "ufs:y/x:1.h5", "/".join(["d" * 100] * 4) + ".h5"]
)
def test_any_path_can_be_the_output(lab, name):
    lab.output = lab.folder / name
    lab.write(seeds=2)
    lab.run("-j", 2)
    lab.assert_complete(2)


def test_a_rebuild_keeps_a_symbolic_link_and_the_mode(lab):
    lab.write()
    lab.run()
    real = lab.output.rename(lab.folder / "real.h5")
    real.chmod(0o640)
    lab.output.symlink_to(real)
    lab.run("--seeds", 2)
    assert lab.output.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    lab.assert_complete(2)


@pytest.mark.parametrize("launch", [{}, {"ranks": 3}])
def test_bad_input_gets_one_message_before_any_work(lab, launch):
    lab.write(base={"rat": 1})
    assert "did you mean 'rate'" in lab.refusal(**launch)
    lab.write()
    assert "soon" in lab.refusal("--time-limit", "soon", **launch)
    assert not list(lab.folder.glob("s.h5*"))


def test_under_j_there_is_no_banner(lab):
    lab.write(base={"rat": 1})
    assert len(lab.run("-j", 2, expect=2).stderr.splitlines()) == 1
    lab.write()
    assert "leave it out under mpirun" in lab.refusal("-j", 2, ranks=2)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("log/s.h5", "Not a directory"),
        (".", "not a file"),
        ("new/", "not a file"),
        ("n" * 201, "over 200 bytes"),
    ],
)
def test_an_unwritable_output_is_refused(lab, output, cause):
    lab.write()
    assert cause in lab.refusal("-o", f"{lab.folder}/{output}")
    assert not lab.started()


@pytest.mark.parametrize(
    ("variables", "cause"),
    [({"SLURM_STEP_NUM_TASKS": "4"}, "--mpi"), ({"SLURM_ARRAY_TASK_COUNT": "3"}, "job array")],
)
def test_lone_processes_and_job_arrays_are_refused(lab, variables, cause):
    lab.write()
    lab.environment |= variables | {"SLURM_PROCID": "0"}
    assert cause in lab.refusal()
    lab.environment["SLURM_PROCID"] = "1"
    assert lab.run().stderr == ""
    assert not lab.output.exists()


def test_ranks_of_different_builds_are_refused(lab):
    lab.write()
    first = lab.program
    lab.switch("edited")
    second = [":", "-n", 1, lab.program, "run", lab.sweep]
    lab.program = first
    assert "1 of the 2 ranks run another build" in lab.run(*second, ranks=1, expect=2).stderr
    assert not lab.started()


def test_a_sweep_changes_no_byte_of_metadata(lab):
    lab.write(seeds=3, base={"nap": 0.01, "candour": 1e6})
    lab.run("--time-limit", 1, expect=75)
    before = np.fromfile(lab.output, np.uint8)
    lab.run(ranks=2)
    changed = before != np.fromfile(lab.output, np.uint8)
    assert changed.any()
    with h5py.File(lab.output) as file:
        for dataset in file.values():
            if start := dataset.id.get_offset():
                changed[start : start + dataset.id.get_storage_size()] = False
    assert not changed.any()


@pytest.mark.parametrize(
    ("name", "cause"), [("seed", "needs for itself"), ("rate", "two of"), ("level", "two of")]
)
def test_a_model_whose_names_clash_is_refused(lab, name, cause):
    lab.write()
    lab.environment["TOY_QUANTITY"] = name
    assert cause in lab.refusal()
