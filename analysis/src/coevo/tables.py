"""Runs as a tidy table or as an N-dimensional grid, and tables as files."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from coevo import lazy
from coevo.design import Names, column, distinct, outputs, parameters, select, varied
from coevo.errors import InputError, check_name
from coevo.file import Indices
from coevo.program import PathLike

# None is each run's own last step. A DataArray, such as `ds.t_activate + 10`, gives one per run.
Step = int | xr.DataArray | None
_MOST_CELLS_PER_RUN = 1000


def table(ds: xr.Dataset, metrics: Names | None = None, *, step: Step = None) -> pd.DataFrame:
    """A row per run: its place in the design, its results at `step`, then the fixed parameters.

    `step` is each run's last by default. A run that experiments share has a row in each.
    """
    changing = varied(ds)
    columns = {name: column(ds, name) for name in ("experiment", "config", "seed", *changing)}
    if "step" in ds.dims:
        columns["step"] = _steps(ds, step)
    columns |= values_at(
        ds, outputs(ds, map(str, ds.data_vars) if metrics is None else metrics), step
    )
    columns |= {name: column(ds, name) for name in parameters(ds) if name not in changing}
    return pd.DataFrame(columns, index=pd.Index(column(ds, "run"), name="run"))


def values_at(ds: xr.Dataset, names: list[str], step: Step) -> dict[str, NDArray[Any]]:
    """Each named result at `step`, over the runs. It is NaN for a run without that step."""
    if "step" not in ds.dims:
        if step is not None:
            raise InputError("these runs have no time series, so there is no step to choose")
        return {name: column(ds, name) for name in names}
    places = ds.indexes["step"].get_indexer(pd.Index(_steps(ds, step)))
    if len(places) and (places < 0).all():
        steps = column(ds, "step")
        asked = "the last step" if step is None else f"step {np.min(np.asarray(step))}"
        raise InputError(f"{asked} is not among these steps, {steps[0]} to {steps[-1]}")
    key = {
        "run": xr.Variable("run", np.arange(len(places))),
        "step": xr.Variable("run", np.maximum(places, 0)),
    }
    return {
        name: np.where(places < 0, np.nan, ds.variables[name].isel(key).values)
        if "step" in ds.variables[name].dims
        else column(ds, name)
        for name in names
    }


def _steps(ds: xr.Dataset, step: Step) -> NDArray[Any]:
    if step is None:
        return column(ds, "last_step")
    if isinstance(step, xr.DataArray) and step.ndim:
        return step.sel(run=column(ds, "run")).values
    return np.full(ds.sizes["run"], np.asarray(step))


def grid(ds: xr.Dataset, experiment: Names | None = None) -> xr.Dataset:
    """An experiment with a dimension for each parameter that it varies, then `seed` and `step`.

    It is as lazy as `ds`. A combination without a finished run is NaN, and −1 in `run`.
    """
    runs = distinct(select(ds, experiment))
    if not runs.sizes["run"]:
        raise InputError("there are no finished runs")
    if "step" in runs.dims:
        runs = runs.sel(step=slice(column(runs, "last_step").max()))
    dims = (*varied(runs), "seed")
    coords, cells = _lay_out(runs, dims)
    coords["run"] = xr.Variable(dims, np.where(cells < 0, -1, column(runs, "run")[cells]))
    coords |= {name: runs.variables[name][0] for name in parameters(runs) if name not in dims}
    if "step" in runs.coords:
        coords["step"] = runs.variables["step"]
    variables = {}
    for name in runs.data_vars:
        source = runs.variables[name].transpose("run", ...)
        rest = map(str, source.dims[1:])
        variables[name] = lazy.Arranged(source, cells).variable((*dims, *rest), source.attrs)
    return xr.Dataset(variables, coords, ds.attrs)


def _lay_out(runs: xr.Dataset, dims: tuple[str, ...]) -> tuple[dict[str, xr.Variable], Indices]:
    """The levels of each dimension, and the position among `runs` of each cell's run."""
    coords, places = {}, []
    for name in dims:
        place, found = pd.factorize(column(runs, name), sort=True)
        coords[name] = xr.Variable(name, found, runs.variables[name].attrs)
        places.append(place)
    shape = [each.size for each in coords.values()]
    if math.prod(shape) > _MOST_CELLS_PER_RUN * runs.sizes["run"]:
        raise InputError(
            f"these runs are no grid: {' × '.join(dims)} has {math.prod(shape):,} cells for "
            f"{runs.sizes['run']:,} runs; name one experiment, or use coevo.table"
        )
    cells = np.full(shape, -1)
    cells[tuple(places)] = np.arange(runs.sizes["run"])
    return coords, cells


def export(frame: pd.DataFrame, path: PathLike) -> None:
    """Write a table as .parquet, or as .csv in which a spreadsheet will find no formula."""
    if check_name(Path(path).suffix.lower(), (".csv", ".parquet"), "kind of file") == ".csv":
        Path(path).expanduser().write_bytes(as_csv(frame))
    else:
        frame.to_parquet(path)


def as_csv(frame: pd.DataFrame) -> bytes:
    """CSV for spreadsheets: text that would start a formula gets a leading apostrophe."""
    flat = frame.reset_index(drop=not any(frame.index.names))
    for name in flat.select_dtypes(exclude=["number", "bool"]):
        flat[name] = flat[name].map(_as_text)
    # Excel reads UTF-8 only after a byte-order mark.
    return flat.rename(columns=_as_text).to_csv(index=False).encode("utf-8-sig")


def _as_text(cell: Any) -> Any:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
