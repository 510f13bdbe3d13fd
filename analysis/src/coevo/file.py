"""A results file as HDF5 has it, read in the way that is safe during a sweep (docs/results.md)."""

import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coevo.errors import InputError
from coevo.program import PathLike

FORMAT_VERSION = 1
PENDING, DONE, FAILED = range(3)
_BLOCK_BYTES = 1 << 22

Indices = NDArray[np.intp]


class ResultsFile:
    """An open results file. `status` is read first, and only rows that it calls done are sound."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path).expanduser()
        handles = ExitStack()
        self.close = weakref.finalize(self, handles.close)
        # Given a Python file, HDF5 takes no lock and shares no stale cache with an older handle.
        raw = handles.enter_context(self.path.open("rb", buffering=0))
        try:
            self.root = handles.enter_context(h5py.File(raw))
        except OSError as error:
            raise InputError(f"{path} is not a whole HDF5 file: {error}") from None
        if str(self.root.attrs.get("coevo_kind")) != "results":
            raise InputError(f"{path} is not a coevo results file")
        if (version := self.root.attrs["format_version"]) > FORMAT_VERSION:
            raise InputError(f"{path} has format {version}; upgrade the coevo package to read it")
        self.status: NDArray[np.int8] = self.root["status"][:]

    def __enter__(self) -> "ResultsFile":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def column(self, name: str) -> NDArray[Any]:
        """A whole dataset, with text as str and flags as bool."""
        dataset = self.root[name]
        values: NDArray[Any] = dataset[:]
        if "_Encoding" in dataset.attrs:
            values = values.view(f"S{values.shape[1]}")[:, 0].astype(object)
        if values.dtype == object:
            codes, distinct = pd.factorize(values)
            return np.array([each.decode(errors="replace") for each in distinct], object)[codes]
        return values.astype(bool) if dataset.attrs.get("dtype") == "bool" else values

    def series_blocks(self, rows: Indices) -> Iterator[tuple[Indices, Indices, NDArray[Any]]]:
        """Read `series` in blocks of whole runs, since each read is a call to the file system.

        Yields places in `rows`, those rows' places in the block, and the block, which is reused.
        """
        series = self.root["series"]
        span = max(1, _BLOCK_BYTES // (series.dtype.itemsize * series.shape[1] * series.shape[2]))
        buffer = np.empty((min(span, len(series)), *series.shape[1:]), series.dtype)
        order = np.argsort(rows, kind="stable")
        ascending = rows[order]
        start = 0
        while start < len(rows):
            first = ascending[start]
            stop = int(np.searchsorted(ascending, first + span))
            count = ascending[stop - 1] - first + 1
            series.read_direct(buffer, np.s_[first : first + count], np.s_[:count])
            yield order[start:stop], ascending[start:stop] - first, buffer
            start = stop
