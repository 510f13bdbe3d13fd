"""Arrays that xarray reads only when their values are used."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from coevo.file import Indices, ResultsFile


class _Array(BackendArray):
    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    def variable(self, dims: tuple[str, ...], attrs: dict[str, Any]) -> xr.Variable:
        return xr.Variable(dims, indexing.LazilyIndexedArray(self), attrs)

    def __deepcopy__(self, _: object) -> "_Array":
        return self  # it is never written to

    def __getitem__(self, key: Any) -> Any:
        support = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read_outer)

    def _read_outer(self, key: tuple[Any, ...]) -> NDArray[Any]:
        chosen = [np.arange(size)[each] for size, each in zip(self.shape, key, strict=True)]
        values = self._read([np.atleast_1d(each) for each in chosen])
        return values.reshape([each.size for each in chosen if each.ndim])

    def _read(self, chosen: list[Indices]) -> NDArray[Any]:
        """The values at every combination of the positions chosen on each axis."""
        raise NotImplementedError


class Series:
    """The time series of some rows of a file."""

    def __init__(self, file: ResultsFile, rows: Indices) -> None:
        self.file, self.rows = file, rows
        _, self.metric_count, self.step_count = file.root["series"].shape
        self._last: tuple[Indices, Indices, NDArray[np.float32]] | None = None

    def trajectories(self, runs: Indices, metric: int, steps: Indices) -> NDArray[np.float32]:
        values = np.empty((len(runs), len(steps)), np.float32)
        for places, local, block in self.file.series_blocks(self.rows[runs]):
            values[places] = block[local, metric][:, steps]
        return values

    def moments(self, runs: Indices, steps: Indices) -> NDArray[np.float32]:
        """[run, metric] at one step of each run.

        One metric costs a pass over the file and so do all, so the next metric's is kept ready.
        """
        last = self._last
        if last and np.array_equal(last[0], runs) and np.array_equal(last[1], steps):
            return last[2]
        values = np.empty((len(runs), self.metric_count), np.float32)
        for places, local, block in self.file.series_blocks(self.rows[runs]):
            values[places] = block[local, :, steps[places]]
        self._last = runs.copy(), steps.copy(), values
        return values


class Metric(_Array):
    """[run, step] of one metric."""

    def __init__(self, series: Series, metric: int) -> None:
        self.series, self.metric = series, metric
        self.shape = (len(series.rows), series.step_count)
        self.dtype = np.dtype(np.float32)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, indexing.VectorizedIndexer):
            runs, steps = key.tuple
            if np.ndim(runs) == 1 and np.shape(runs) == np.shape(steps):
                return self.series.moments(runs, steps)[:, self.metric].copy()
        return super().__getitem__(key)

    def _read(self, chosen: list[Indices]) -> NDArray[Any]:
        runs, steps = chosen
        if len(steps) == 1:
            return self.series.moments(runs, steps.repeat(len(runs)))[:, [self.metric]]
        return self.series.trajectories(runs, self.metric, steps)


class Arranged(_Array):
    """A variable whose first axis, `run`, is laid out as `runs`. Where that is −1 it is NaN."""

    def __init__(self, source: xr.Variable, runs: Indices) -> None:
        self.source, self.runs = source, runs
        self.shape = (*runs.shape, *source.shape[1:])
        self.dtype = np.result_type(source.dtype, np.float32)

    def _read(self, chosen: list[Indices]) -> NDArray[Any]:
        runs, rest = self.runs[np.ix_(*chosen[: self.runs.ndim])], chosen[self.runs.ndim :]
        values = np.full([len(each) for each in chosen], np.nan, self.dtype)
        values[runs >= 0] = self.source[(runs[runs >= 0], *rest)].values
        return values
