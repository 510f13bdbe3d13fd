"""Opening a results file, and taking tables and grids from it."""

import csv
import subprocess
import sys

import h5py
import numpy as np
import pandas as pd
import pytest

import coevo
from coevo import file as file_module
from synthetic import factorial, write_results

STEPS = 6


@pytest.fixture
def design():
    return pd.concat(
        [
            factorial(3, "timing", size=[10], start=[1, 2], rule=["a"], noisy=[True]),
            factorial(2, "scale", size=[30, 10], start=[1], rule=["a", "b"], noisy=[True]),
        ],
        ignore_index=True,
    )


def spelled_out(design):
    """Each value's digits say whose it is."""
    run = (
        design["size"] * 1000 + design.start * 1000 + (design.rule == "b") * 100 + design.seed * 10
    )
    return run.to_numpy()[:, None] + np.arange(STEPS, dtype=float)


@pytest.fixture
def path(tmp_path, design):
    values = spelled_out(design)
    series = {"height": values, "depth": -values}
    return write_results(tmp_path / "r.h5", design, series, {"score": values[:, 0] / 2})


def test_importing_the_package_loads_no_heavy_library():
    code = "import coevo, sys; assert not {'numpy', 'xarray', 'matplotlib'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("block_bytes", [1, 150, 1 << 22])
def test_any_indexing_gives_the_stored_values(path, design, monkeypatch, block_bytes):
    monkeypatch.setattr(file_module, "_BLOCK_BYTES", block_bytes)
    ds, values = coevo.open(path), spelled_out(design)
    for runs in [3, slice(None, None, -2), [9, 0, 0, 13], []]:
        for steps in [2, slice(1, 4), [5, 0], [4]]:
            got = ds.depth.isel(run=runs, step=steps)
            np.testing.assert_array_equal(got, -values[runs][..., steps])
    np.testing.assert_array_equal(ds.height.T, values.T)
    np.testing.assert_array_equal(ds.height.sel(step=ds.start), values[range(14), design.start])
    assert ds.height.attrs["long_name"] == "The height seen"
    assert ds.noisy.dtype == bool
    assert ds.copy(deep=True).height.equals(ds.height)


def test_a_table_reads_the_series_once_and_opening_reads_none(path, monkeypatch):
    passes = []
    blocks = file_module.ResultsFile.series_blocks
    monkeypatch.setattr(
        file_module.ResultsFile, "series_blocks", lambda *a: passes.append(1) or blocks(*a)
    )
    ds = coevo.open(path)
    coevo.grid(coevo.select(ds, "scale"))
    assert not passes
    coevo.table(ds)
    assert len(passes) == 1


def test_unfinished_runs_are_left_out_and_counted(tmp_path, design):
    status = np.array([1, 0, 2, 0] + [1] * 10)
    series = {"height": spelled_out(design)}
    path = write_results(tmp_path / "r.h5", design, series, status=status, cause="é ran out")
    with pytest.warns(coevo.IncompleteWarning, match="11 of 14 .* 2 pending and 1 failed"):
        ds = coevo.open(path)
    assert (ds.attrs["pending"], ds.attrs["failed"]) == (2, 1)
    np.testing.assert_array_equal(ds.height, spelled_out(design)[status == 1])
    assert coevo.failures(path)["cause"].to_dict() == {2: "é ran out"}
    timing = coevo.grid(ds, "timing")
    assert timing.run.values.tolist() == [[0, -1, -1], [-1, 4, 5]]
    assert np.array_equal(timing.height.sel(step=0).isnull(), timing.run < 0)


@pytest.mark.filterwarnings("ignore::coevo.IncompleteWarning")
def test_a_file_without_a_finished_run_opens(tmp_path, design):
    ds = coevo.open(write_results(tmp_path / "r.h5", design, {"h": spelled_out(design)}, status=0))
    assert coevo.table(ds).empty
    with pytest.raises(coevo.InputError, match="no finished runs"):
        coevo.effect(ds, "h", "start", 1, 2)


def test_a_metric_that_older_runs_lack_is_named(path):
    with h5py.File(path, "r+") as file:
        file["has_metric"][:4, 1] = 0
    with pytest.warns(coevo.IncompleteWarning, match="4 runs were computed before depth existed"):
        coevo.open(path)


def test_a_table_takes_each_run_at_its_own_last_step(tmp_path, design):
    values, last = spelled_out(design), np.where(design["size"] == 30, 2, STEPS - 1)
    values[last == 2, 3:] = np.nan
    ds = coevo.open(write_results(tmp_path / "r.h5", design, {"height": values}, last_step=last))
    frame = coevo.table(ds)
    assert " ".join(list(frame)[:8]) == "experiment config seed size start rule step height"
    np.testing.assert_array_equal(frame.height, values[:, 0] + last)
    np.testing.assert_array_equal(coevo.table(ds, step=4).height, values[:, 4])
    assert coevo.grid(coevo.select(ds, size=30)).sizes["step"] == 3
    with pytest.raises(coevo.InputError, match="step 9 is not among these steps, 0 to 5"):
        coevo.table(ds, step=9)


def test_a_table_follows_what_the_user_did_to_the_dataset(path, design):
    ds = coevo.open(path).sel(step=slice(2, None))
    ds["height"] = ds.height * 2
    ds["gap"] = ds.height - ds.depth
    frame = coevo.table(ds.isel(run=[5, 1]), step=ds.start + 1)
    expected = spelled_out(design)[[5, 1], [3, 2]]
    np.testing.assert_array_equal(frame[["height", "gap"]], np.outer(expected, [2, 3]))


def test_a_grid_puts_each_run_in_its_cell(path):
    scale = coevo.grid(coevo.open(path), "scale")
    assert dict(scale.height.sizes) == {"size": 2, "rule": 2, "seed": 2, "step": STEPS}
    expected = scale["size"] * 1000 + 1000 + (scale.rule == "b") * 100 + scale.seed * 10
    np.testing.assert_array_equal(scale.height, expected + scale.step)
    np.testing.assert_array_equal(scale.score, expected / 2)
    assert scale.depth.sel(size=30, rule="b", seed=1, step=4) == -31114
    assert scale.start == 1


def test_a_sample_is_refused_as_a_grid(tmp_path):
    draws = np.random.default_rng(0).random((3, 100))
    design = factorial(1, a=draws[0]).assign(b=draws[1], c=draws[2])
    ds = coevo.open(write_results(tmp_path / "r.h5", design, summary={"score": draws[0]}))
    with pytest.raises(coevo.InputError, match="no grid"):
        coevo.grid(ds)
    np.testing.assert_array_equal(coevo.table(ds).score, draws[0])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda ds: coevo.table(ds, "hieght"), "unknown metric 'hieght'; did you mean 'height'"),
        (lambda ds: coevo.grid(ds, "Scales"), "unknown experiment 'Scales'; did you mean 'scale'"),
        (lambda ds: coevo.select(ds, sise=10), "did you mean 'size'"),
        (lambda ds: coevo.select(ds, size=20), "size = 20; it takes 10, 30"),
        (lambda ds: coevo.select(ds, rule="zzz"), "choose from a, b"),
        (lambda ds: coevo.select(ds, "timing", size=30), "no finished run has experiment"),
        (lambda ds: coevo.table(coevo.grid(ds, "scale")), "not a grid"),
    ],
)
def test_a_wrong_name_gets_the_nearest(path, mistake, message):
    with pytest.raises(coevo.InputError, match=message):
        mistake(coevo.open(path))


def test_other_files_are_refused_by_name(path, tmp_path):
    cut, foreign = tmp_path / "cut.h5", tmp_path / "foreign.h5"
    cut.write_bytes(path.read_bytes()[:3000])
    h5py.File(foreign, "w").close()
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 2
    for wrong, message in [(cut, "not a whole HDF5"), (foreign, "not a coevo"), (path, "upgrade")]:
        with pytest.raises(coevo.InputError, match=f"{wrong.name}.*{message}"):
            coevo.open(wrong)


def test_exported_text_stays_text(tmp_path):
    names = ["=1+1", "+1", "-a", "@SUM(A1)", "\t=2", "<script>", "naïve"]
    design = pd.concat([factorial(1, name, rate=[-i]) for i, name in enumerate(names)])
    path = write_results(tmp_path / "r.h5", design, summary={"=score": design.rate})
    frame = coevo.table(coevo.open(path))
    coevo.export(frame, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["experiment"] for row in rows] == [f"'{each}" for each in names[:5]] + names[5:]
    assert (rows[2]["run"], rows[2]["rate"], rows[2]["'=score"]) == ("2", "-2", "-2.0")
    coevo.export(frame, tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "t.parquet"), frame)
