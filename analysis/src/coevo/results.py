"""Open a results file as an xarray Dataset."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from coevo import lazy
from coevo.errors import IncompleteWarning
from coevo.file import DONE, FAILED, PENDING, Indices, ResultsFile
from coevo.program import PathLike

_DESIGN = ("run", "experiment", "config", "seed", "same_as", "last_step")
_PARAMETER_ATTRIBUTES = ("long_name", "parameter_type", "default")


def open(path: PathLike) -> xr.Dataset:
    """The finished runs of a results file. It is safe during a sweep, and a snapshot of it.

    Each metric is a variable over `run` and `step`, read only when used. Each quantity and cost is
    one over `run`. The design is in the coordinates. The attributes `pending` and `failed` count
    the runs left out, and an IncompleteWarning says so if there are any.
    """
    file = ResultsFile(path)
    rows = np.flatnonzero(file.status == DONE)
    variables = _metrics(file, rows)
    variables |= _columns(file, rows, "summary", "quantity")
    variables |= _columns(file, rows, "cost", "resource")
    ds = xr.Dataset(variables, _design(file, rows), _attributes(file))
    ds.set_close(file.close)
    for gap in _gaps(file, rows):
        warnings.warn(f"{path}: {gap}", IncompleteWarning, stacklevel=2)
    return ds


def failures(path: PathLike) -> pd.DataFrame:
    """The failed runs of a results file, each with its cause."""
    with ResultsFile(path) as file:
        failed = file.status == FAILED
        names = ("run", "experiment", "config", "seed", "cause")
        return pd.DataFrame({name: file.column(name)[failed] for name in names}).set_index("run")


def _labels(file: ResultsFile, axis: str) -> list[tuple[str, dict[str, Any]]]:
    pairs = zip(file.column(axis), file.column(f"{axis}_description"), strict=True)
    return [(name, {"long_name": text, "output_type": axis}) for name, text in pairs]


def _metrics(file: ResultsFile, rows: Indices) -> dict[str, xr.Variable]:
    series = lazy.Series(file, rows)
    return {
        name: lazy.Metric(series, index).variable(("run", "step"), attrs)
        for index, (name, attrs) in enumerate(_labels(file, "metric"))
    }


def _columns(file: ResultsFile, rows: Indices, dataset: str, axis: str) -> dict[str, xr.Variable]:
    values = file.column(dataset)
    return {
        name: xr.Variable("run", values[rows, index], attrs)
        for index, (name, attrs) in enumerate(_labels(file, axis))
    }


def _design(file: ResultsFile, rows: Indices) -> dict[str, xr.Variable]:
    design = {name: xr.Variable("run", file.column(name)[rows]) for name in _DESIGN}
    if len(steps := file.column("step")):
        design["step"] = xr.Variable("step", steps)
    for name, dataset in file.root.items():
        if "parameter_type" in dataset.attrs:
            attrs = {key: dataset.attrs[key] for key in _PARAMETER_ATTRIBUTES}
            design[name] = xr.Variable("run", file.column(name)[rows], attrs)
    return design


def _attributes(file: ResultsFile) -> dict[str, Any]:
    return {
        **{name: value for name, value in file.root.attrs.items() if not name.startswith("_")},
        "source": str(file.path.absolute()),
        "pending": int(np.sum(file.status == PENDING)),
        "failed": int(np.sum(file.status == FAILED)),
    }


def _gaps(file: ResultsFile, rows: Indices) -> list[str]:
    gaps = []
    if len(rows) < len(file.status):
        pending, failed = (np.sum(file.status == each) for each in (PENDING, FAILED))
        gaps.append(
            f"{len(rows):,} of {len(file.status):,} runs are done; "
            f"{pending:,} pending and {failed:,} failed are left out"
        )
    for axis in ("metric", "quantity"):
        lacks = ~file.column(f"has_{axis}")[rows]
        if lacks.any():
            gaps.append(
                f"{lacks.any(axis=1).sum():,} runs were computed before "
                f"{', '.join(file.column(axis)[lacks.any(axis=0)])} existed, and have NaN there "
                "until `coevo run --recompute`"
            )
    return gaps
