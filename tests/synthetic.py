"""Results files with chosen contents, laid out as docs/results.md says, so the truth is known."""

import itertools

import h5py
import numpy as np
import pandas as pd

import coevo

_TYPES = {"i": "integer", "f": "real", "b": "boolean", "O": "choice"}


def factorial(seeds, experiment="main", **levels):
    """A design: a row for each combination of the levels and each seed."""
    seeds = range(seeds) if isinstance(seeds, int) else seeds
    rows = itertools.product([experiment], *levels.values(), seeds)
    return pd.DataFrame(rows, columns=["experiment", *levels, "seed"])


def write_results(path, design, series=None, summary=None, *, status=1, last_step=None, cause=""):
    """Write a file. `series` maps metrics to [run, step], and `summary` quantities to [run]."""
    series, summary, count = series or {}, summary or {}, len(design)
    steps = max((np.shape(each)[1] for each in series.values()), default=0)
    parameters = [name for name in design if name not in ("experiment", "seed")]
    numbered = design.assign(run=range(count))
    with h5py.File(path, "w", track_order=True) as file:
        file.attrs.update(
            coevo_kind="results",
            format_version=1,
            model="synthetic",
            model_version=1,
            sweep_name="synthetic",
            sweep="# made by a test",
            program_version="0",
            build="0",
            libraries="none",
        )
        file["run"], file["step"] = np.arange(count), np.arange(steps, dtype=np.int32)
        for name in design:
            values = design[name].to_numpy()
            dataset = _put(file, name, values)
            if name in parameters:
                dataset.attrs["parameter_type"] = _TYPES[values.dtype.kind]
                dataset.attrs.update(long_name=f"The setting {name}", default=0.0)
        file["config"] = design.groupby(["experiment", *parameters], sort=False).ngroup()
        file["same_as"] = numbered.groupby([*parameters, "seed"])["run"].transform("min")
        file["last_step"] = np.broadcast_to(steps - 1 if last_step is None else last_step, count)
        file["status"] = np.broadcast_to(status, count).astype(np.int8)
        _put_text(file, "cause", np.where(file["status"][:] == 2, cause.encode(), b""))
        _put_text(file, "arithmetic", np.full(count, b"0; plain; none; none"))
        file["cost"] = np.ones((count, 2))
        axes = {"metric": series, "quantity": summary, "resource": ["seconds", "train_seconds"]}
        for axis, names in axes.items():
            _put(file, axis, np.array(list(names), object))
            _put(file, f"{axis}_description", np.array([f"The {n} seen" for n in names], object))
            if axis != "resource":
                _put(file, f"has_{axis}", np.ones((count, len(names)), bool))
        file["summary"] = np.reshape(list(summary.values()), (len(summary), count)).T.astype(float)
        dataset = file.create_dataset("series", (count, len(series), steps), np.float32)
        for start in range(0, count if series else 0, 1000):
            block = np.s_[start : start + 1000]
            dataset[block] = np.stack([each[block] for each in series.values()], axis=1)
    return path


def _put(file, name, values):
    if values.dtype == object:
        return file.create_dataset(name, data=values, dtype=h5py.string_dtype())
    if values.dtype == bool:
        file[name] = values.astype(np.int8)
        file[name].attrs["dtype"] = "bool"
    else:
        file[name] = values
    return file[name]


def _put_text(file, name, values):
    file[name] = values.astype("S128").view("S1").reshape(-1, 128)
    file[name].attrs["_Encoding"] = "utf-8"


def dataset(folder, *contents, **options):
    """Write such a file in a folder, and open it."""
    return coevo.open(write_results(folder / "synthetic.h5", *contents, **options))
