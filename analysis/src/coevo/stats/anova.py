"""Main effects and interactions of a full factorial."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.linalg import helmert
from scipy.special import fdtrc

from coevo.design import Names, column, outputs, varied
from coevo.errors import InputError
from coevo.stats.intervals import Correction, Floats, correct
from coevo.stats.samples import finished
from coevo.tables import Step, values_at


class NotFactorialError(InputError):
    """Some combinations of the levels have no finished run."""


def factorial(
    ds: xr.Dataset,
    metrics: Names | None = None,
    *,
    step: Step = None,
    order: int = 2,
    correction: Correction = "holm",
) -> pd.DataFrame:
    """A repeated-measures ANOVA of every parameter that varies, with seeds as the subjects.

    There is a row for each main effect and each interaction of up to `order` parameters. `share`
    is the term's part of all the variance between runs. `p` has the Greenhouse–Geisser correction
    `epsilon`, since levels often differ in their noise. Only seeds with every cell are used.
    """
    runs = finished(ds)
    factors = varied(runs)
    places = [pd.factorize(column(runs, name), sort=True)[0] for name in ("seed", *factors)]
    shape = [int(each.max()) + 1 for each in places]
    cells = len(set(zip(*places[1:], strict=True)))
    if cells < math.prod(shape[1:]):
        raise NotFactorialError(
            f"{' × '.join(factors)} is no full factorial: {cells:,} of its "
            f"{math.prod(shape[1:]):,} cells have a finished run"
            if factors
            else "no parameter varies among these runs"
        )
    rows = []
    for name, values in values_at(runs, outputs(runs, metrics), step).items():
        cube = np.full(shape, np.nan)
        cube[tuple(places)] = values
        whole = cube[np.isfinite(cube).reshape(len(cube), -1).all(axis=1)]
        for term in _terms(len(factors), order):
            label = " × ".join(factors[each] for each in term)
            rows.append({"metric": name, "term": label, "seeds": len(whole), **_test(whole, term)})
    columns = ["metric", "term", "seeds", "share", "F", "df", "df_error", "epsilon", "p"]
    frame = pd.DataFrame(rows, columns=columns)
    return frame.assign(p_corrected=correct(frame["p"], correction))


def _terms(count: int, order: int) -> Iterator[tuple[int, ...]]:
    for size in range(1, order + 1):
        yield from itertools.combinations(range(count), size)


def _test(cube: Floats, term: tuple[int, ...]) -> dict[str, Any]:
    """Test that the term's orthonormal contrasts, taken within each seed, have zero mean."""
    if len(cube) < 2 or cube.min() == cube.max():
        return {}
    scores = cube
    for factor, size in enumerate(cube.shape[1:]):
        basis = helmert(size) if factor in term else np.full((1, size), size**-0.5)
        scores = np.tensordot(scores, basis, axes=(1, 1))
    scores = scores.reshape(len(cube), -1)
    seeds, contrasts = scores.shape
    # Rounding leaves specks of a term that has no effect, and their ratio would mean nothing.
    if np.abs(scores).max() < 1e-12 * np.abs(cube).max():
        return {"share": 0.0, "p": 1.0}
    explained = seeds * np.sum(scores.mean(axis=0) ** 2)
    spread = np.linalg.svd(scores - scores.mean(axis=0), compute_uv=False) ** 2
    with np.errstate(divide="ignore"):
        ratio = explained * (seeds - 1) / spread.sum()
    epsilon = spread.sum() ** 2 / (contrasts * np.sum(spread**2)) if spread.any() else 1.0
    return {
        "share": explained / (cube.var() * cube.size),
        "F": ratio,
        "df": contrasts,
        "df_error": contrasts * (seeds - 1),
        "epsilon": epsilon,
        "p": fdtrc(epsilon * contrasts, epsilon * contrasts * (seeds - 1), ratio),
    }
