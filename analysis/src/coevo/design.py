"""What a sweep varied, and choosing runs by it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from coevo.errors import InputError, check_name
from coevo.text import show_names

Names = str | Iterable[str]
_LEVELS_SHOWN = 12


def parameters(ds: xr.Dataset) -> list[str]:
    """The model's parameters, in its own order."""
    if "run" not in ds.dims:
        raise InputError("this needs runs as coevo.open or coevo.select gives them, not a grid")
    return [str(name) for name, each in ds.coords.variables.items() if _is_parameter(each)]


def _is_parameter(variable: xr.Variable) -> bool:
    return "parameter_type" in variable.attrs


def varied(ds: xr.Dataset) -> list[str]:
    """The parameters that differ among these runs."""
    columns = {name: column(ds, name) for name in parameters(ds)}
    return [name for name, values in columns.items() if (values != values[:1]).any()]


def require_alike(differing: Sequence[str]) -> None:
    """Refuse to pool unasked over the parameters `differing`, if there are any."""
    if differing:
        raise InputError(
            f"these runs also differ in {show_names(differing)}: "
            "choose levels with coevo.select, or average over them with pool="
        )


def outputs(ds: xr.Dataset, names: Names | None = None) -> list[str]:
    """`names`, checked; by default every metric and quantity, and any variable added since."""
    if names is not None:
        return checked(names, ds.data_vars, "metric")
    kinds = {str(name): ds.variables[name].attrs.get("output_type") for name in ds.data_vars}
    return [name for name, kind in kinds.items() if kind != "resource"]


def checked(names: Names, known: Iterable[object], kind: str) -> list[str]:
    """One name or several as a list without repeats, each of them known."""
    choices = list(known)
    listed = [names] if isinstance(names, str) else dict.fromkeys(names)
    return [check_name(name, choices, kind) for name in listed]


def column(ds: xr.Dataset, name: str) -> NDArray[Any]:
    """A variable's values, without the cost of building a DataArray with every coordinate."""
    return np.asarray(ds.variables[name].values)


def levels(ds: xr.Dataset, name: str) -> list[Any]:
    """The values that a parameter takes among these runs, in order."""
    return sorted(set(column(ds, name).tolist()))


def find_level(ds: xr.Dataset, name: str, wanted: Any) -> Any:
    """The level that `wanted` stands for, so that 0.1 + 0.2 finds 0.3."""
    known = levels(ds, name)
    if not known:
        raise InputError("there are no finished runs")
    if isinstance(known[0], str):
        return check_name(wanted, known, name)
    if wanted in known:
        return known[known.index(wanted)]
    if isinstance(wanted, float) and (close := np.isclose(known, wanted, 1e-12, 0)).any():
        return known[close.argmax()]
    shown = ", ".join(map(str, known[:_LEVELS_SHOWN])) + ", …" * (len(known) > _LEVELS_SHOWN)
    raise InputError(f"no finished run has {name} = {wanted!r}; it takes {shown}")


def find_levels(ds: xr.Dataset, name: str, wanted: Any) -> list[Any]:
    """The same for one level or a list of them."""
    return [find_level(ds, name, each) for each in (wanted if np.ndim(wanted) else [wanted])]


def select(ds: xr.Dataset, experiment: Names | None = None, **wanted: Any) -> xr.Dataset:
    """The runs of one experiment or several, and with the given levels. It reads no results.

    >>> select(ds, "scale", n_users=[50, 500], recommender="gat")
    """
    checked(wanted, [*parameters(ds), "seed", "config"], "parameter")
    if experiment is not None:
        wanted = {"experiment": experiment, **wanted}
    keep = np.ones(ds.sizes["run"], dtype=bool)
    for name, values in wanted.items():
        keep &= np.isin(column(ds, name), find_levels(ds, name, values))
    if wanted and not keep.any():
        asked = " and ".join(f"{name} = {values!r}" for name, values in wanted.items())
        raise InputError(f"no finished run has {asked}")
    return ds.isel(run=keep)


def distinct(ds: xr.Dataset) -> xr.Dataset:
    """Each run once, however many experiments share it."""
    parameters(ds)
    firsts = np.unique(column(ds, "same_as"), return_index=True)[1]
    return ds if len(firsts) == ds.sizes["run"] else ds.isel(run=np.sort(firsts))
