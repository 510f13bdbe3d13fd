"""Run batches of points on the engine, and keep what each batch measured.

A batch is known by all that decides its results: the sweep, the input files and the program. The
search is a pure function of those results, so resuming is simply searching again: finished batches
are read back, and the engine resumes the one that was interrupted.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from coevo.atomic import replacing
from coevo.calibration.problem import RATES, Problem, Target
from coevo.design import column
from coevo.program import find_program
from coevo.study import Floats
from coevo.tables import values_at

Run = Callable[[dict[str, Any], Path], xr.Dataset]


class Trials:
    """`run` takes a sweep and a results file, as `coevo.run` does."""

    def __init__(self, problem: Problem, folder: Path, run: Run) -> None:
        # Only the last step's structure is read, and the others cost more than the simulation.
        rarely = problem.space.parameters["measure_every"]["maximum"]
        self._space = replace(problem.space, base={"measure_every": rarely, **problem.space.base})
        self._steps_per_day, self._folder, self._run = problem.steps_per_day, folder, run
        self._names = [*self._space.outputs, *RATES]
        inputs = [value for value in self._space.base.values() if isinstance(value, Path)]
        self._contents = [_digest(path.read_bytes()) for path in (Path(find_program()), *inputs)]
        folder.mkdir(parents=True, exist_ok=True)

    def measure(self, positions: Floats, seeds: range, targets: Sequence[Target]) -> Floats:
        """The value of each target's metric, as [point, seed, target]."""
        points = [self._space.point(each) for each in positions]
        sweep = self._space.sweep(points, list(seeds))
        results = self._results_file(sweep)
        kept = results.with_suffix(".npy")
        if not kept.exists():
            with self._run(sweep, results) as ds:
                values = self._reduce(ds)[self._space.locate(ds, points, seeds)]
            with replacing(kept) as draft, draft.open("wb") as file:
                np.save(file, values.astype(np.float32))
            for path in self._folder.glob(f"{results.name}*"):
                path.unlink()
        wanted = [self._names.index(target.name) for target in targets]
        values = np.load(kept)[..., wanted].astype(np.float64)
        for at, target in enumerate(targets):
            values[..., at] *= self._steps_per_day if target.name in RATES else 1
        return np.asarray(values)

    def with_networks(self, position: Floats, seeds: range) -> xr.Dataset:
        """Runs of one point whose final networks are saved."""
        sweep = self._space.sweep([self._space.point(position)], list(seeds)) | {
            "save": ["network"]
        }
        return self._run(sweep, self._results_file(sweep))

    def _results_file(self, sweep: dict[str, Any]) -> Path:
        # An input file counts by its contents, wherever it has been moved.
        identity = json.dumps([sweep, self._contents], default=lambda _: "file", sort_keys=True)
        return self._folder / f"{_digest(identity.encode())}.h5"

    def _reduce(self, ds: xr.Dataset) -> Floats:
        """[run, name]: each metric at the last step, and each rate for a step."""
        values = values_at(ds, list(self._space.outputs), None)
        # Those who act in a step are those who were active when the step before it ended.
        acting = column(ds, "active_users")[:, :-1]
        for rate, count in RATES.items():
            counts = column(ds, count)[:, 1:]
            user_steps = np.sum(acting, axis=1, where=~np.isnan(counts), dtype=np.float64)
            values[rate] = np.nansum(counts, axis=1, dtype=np.float64) / np.maximum(user_steps, 1)
        return np.column_stack([values[name] for name in self._names])


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
