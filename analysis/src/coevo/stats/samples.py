"""From runs to samples: a row for each configuration, and a column for each seed."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from coevo.design import Names, checked, column, distinct, parameters, varied
from coevo.errors import InputError
from coevo.file import Indices
from coevo.stats.intervals import Floats

# False keeps every configuration apart; True averages over all parameters; names, over those.
Pool = bool | Names


def finished(ds: xr.Dataset) -> xr.Dataset:
    """The runs that a statistic rests on, each once."""
    runs = distinct(ds)
    if not runs.sizes["run"]:
        raise InputError("there are no finished runs")
    return runs


def design_frame(runs: xr.Dataset, names: Sequence[str]) -> pd.DataFrame:
    """The named coordinates, indexed by each run's position."""
    columns = {name: column(runs, name) for name in names}
    return pd.DataFrame(columns, index=pd.RangeIndex(runs.sizes["run"]))


def kept_apart(runs: xr.Dataset, pool: Pool, besides: Sequence[str] = ()) -> list[str]:
    """The varied parameters that are neither pooled nor among `besides`."""
    if pool is True:
        return []
    pooled = checked(pool or (), parameters(runs), "parameter")
    return [name for name in varied(runs) if name not in (*pooled, *besides)]


def number_rows(frame: pd.DataFrame) -> tuple[Indices, pd.DataFrame]:
    """Each row's place among the distinct rows, and those in order."""
    if not len(frame.columns):
        return np.zeros(len(frame), np.intp), pd.DataFrame(index=pd.RangeIndex(1))
    places = np.asarray(frame.groupby(list(frame.columns)).ngroup(), np.intp)
    return places, frame.iloc[np.unique(places, return_index=True)[1]].reset_index(drop=True)


def configurations(
    runs: xr.Dataset, names: Sequence[str]
) -> Iterator[tuple[dict[str, Any], Indices]]:
    """Each combination of the named parameters, and the positions of its runs."""
    places, keys = number_rows(design_frame(runs, names))
    members = np.split(np.argsort(places, kind="stable"), np.cumsum(np.bincount(places))[:-1])
    yield from zip(keys.to_dict("records") or [{}], members, strict=True)


class Samples:
    """Lays out observations as [row, seed], where a row is one combination of `apart`.

    `design` has a line for each observation: its `seed` and the parameters that vary. Where a row
    pools several configurations, a seed's value is its mean over them. A seed that lacks one is
    left out, or the mix of configurations would differ between seeds and pass for an effect.
    """

    def __init__(self, design: pd.DataFrame, apart: Sequence[str]) -> None:
        self._cells, cells = number_rows(design.drop(columns="seed"))
        self._cell_rows, self.keys = number_rows(cells[list(apart)])
        # Seeds are numbered within each row, so that one row's many seeds do not widen the others'.
        rows = self._cell_rows[self._cells]
        ranks = design["seed"].groupby(rows).rank(method="dense").to_numpy(np.intp) - 1
        self._shape = (len(self.keys), ranks.max() + 1)
        self._places = np.ravel_multi_index((rows, ranks), self._shape)

    def arrange(self, values: Floats) -> Floats:
        """[row, seed] of the observations' values, NaN where a seed has none."""
        present = np.isfinite(values)
        size = self._shape[0] * self._shape[1]
        totals = np.bincount(self._places[present], values[present], size).reshape(self._shape)
        counts = np.bincount(self._places[present], minlength=size).reshape(self._shape)
        observed = np.bincount(self._cells[present], minlength=len(self._cell_rows)) > 0
        needed = np.bincount(self._cell_rows, observed)[:, None]
        return np.where((counts == needed) & (counts > 0), totals / np.maximum(counts, 1), np.nan)


def samples_of(runs: xr.Dataset, pool: Pool) -> Samples:
    """The layout in which each run is one observation."""
    return Samples(design_frame(runs, [*varied(runs), "seed"]), kept_apart(runs, pool))
