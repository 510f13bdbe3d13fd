"""Choose a report's sections, and write its page."""

import importlib
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from coevo import results
from coevo.atomic import replacing
from coevo.design import Names, distinct, outputs, varied
from coevo.errors import IncompleteWarning
from coevo.program import PathLike
from coevo.report import overview, pictures
from coevo.report.content import Section
from coevo.report.findings import findings_section
from coevo.report.page import render
from coevo.tables import values_at
from coevo.text import show_count

_MOST_HEADLINE = 9


def write_report(source: PathLike, page: PathLike, metrics: Names | None = None) -> xr.Dataset:
    """Write the page about a results file, leading with `metrics`, and return the runs in it."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", IncompleteWarning)
        ds = results.open(source)
    notices = [
        str(each.message).removeprefix(f"{source}: ") + "."
        for each in caught
        if each.category is IncompleteWarning
    ]
    headline = _headline(ds) if metrics is None else outputs(ds, metrics)
    count, own = ds.sizes["run"], distinct(ds).sizes["run"]
    summary = f"{show_count(count, 'finished run')} of the {ds.attrs['model']} model"
    summary += f", {own:,} of them distinct." if own < count else "."
    with replacing(Path(page)) as draft:
        text = render(ds.attrs["sweep_name"], summary, notices, _sections(ds, headline))
        draft.write_text(text, encoding="utf-8")
    return ds


def _headline(ds: xr.Dataset) -> list[str]:
    names = [name for name in _from_model(ds, "HEADLINE", outputs(ds)) if name in ds]
    defined = [name for name, each in values_at(ds, names, None).items() if np.isfinite(each).any()]
    return defined[:_MOST_HEADLINE]


def _sections(ds: xr.Dataset, headline: Sequence[str]) -> Iterator[Section]:
    if ds.sizes["run"]:
        yield from _from_model(ds, "sections", lambda _: ())(ds)
        yield overview.design_section(ds, findings_follow=bool(headline))
    if ds.sizes["run"] and headline:
        compared = set()
        for name, runs in overview.experiments(ds):
            compared.update(varied(runs))
            yield findings_section(f"Experiment: {name}", runs, varied(runs), headline)
        if between := [name for name in varied(ds) if name not in compared]:
            yield findings_section("Between experiments", ds, between, headline)
        if len(headline) > 1 and distinct(ds).sizes["run"] > 2:
            yield Section("How the metrics move together", [pictures.correlations(ds, headline)])
    yield overview.failures_section(ds)
    yield overview.provenance_section(ds)


def _from_model(ds: xr.Dataset, name: str, default: Any) -> Any:
    """What the model's own report module calls `name`, if it has such a module and name."""
    model = ds.attrs["model"]
    module = f"coevo.{model}.report"
    try:
        return (
            getattr(importlib.import_module(module), name, default)
            if model.isidentifier()
            else default
        )
    except ModuleNotFoundError as error:
        if not module.startswith(str(error.name)):
            raise
        return default
