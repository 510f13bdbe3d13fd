"""The sections about a file as a whole: its design, its failures and its provenance."""

from collections.abc import Iterator

import pandas as pd
import xarray as xr

from coevo.design import column, distinct, levels, outputs, parameters, select, varied
from coevo.file import DONE, ResultsFile
from coevo.report.content import Listing, Section, Table
from coevo.results import failures
from coevo.text import show_level, show_setting

_LEVELS_SHOWN = 8
_RUNS_SHOWN = 10
_METHOD = (
    "Below, each run is taken at its last step, and compared with the run that has the same seed "
    "and differs in one parameter alone. Brackets and bands are 95% intervals over seeds. They say "
    "how sure the simulation is of itself, not how well it describes the world."
)


def experiments(ds: xr.Dataset) -> Iterator[tuple[str, xr.Dataset]]:
    """Each experiment that has a finished run, in the file's order."""
    for name in pd.unique(column(ds, "experiment")):
        yield name, select(ds, name)


def design_section(ds: xr.Dataset, findings_follow: bool) -> Section:
    rows = []
    for name, runs in experiments(ds):
        changing = varied(runs)
        fixed = {each: levels(runs, each)[0] for each in parameters(runs) if each not in changing}
        changed = {
            each: level for each, level in fixed.items() if level != ds[each].attrs["default"]
        }
        rows.append(
            {
                "Experiment": name,
                "Varied": "; ".join(_show_levels(runs, each) for each in changing) or "nothing",
                "Fixed off the default": show_setting(changed) or "nothing",
                "Configurations": len(levels(runs, "config")),
                "Seeds": len(levels(runs, "seed")),
                "Runs": runs.sizes["run"],
            }
        )
    table = Table(pd.DataFrame(rows), "The finished runs of each experiment")
    return Section("What was varied", [table, _METHOD] if findings_follow else [table])


def _show_levels(runs: xr.Dataset, name: str) -> str:
    shown = [show_level(each) for each in levels(runs, name)]
    if len(shown) > _LEVELS_SHOWN:
        return f"{name}: {len(shown):,} values from {shown[0]} to {shown[-1]}"
    return f"{name}: {', '.join(shown)}"


def failures_section(ds: xr.Dataset) -> Section:
    failed = failures(ds.attrs["source"])
    if failed.empty:
        return Section("Failures", ["No run failed."])
    rows = [
        {
            "Experiment": experiment,
            "Cause": cause,
            "Runs": len(runs),
            "Run numbers": ", ".join(map(str, runs.index[:_RUNS_SHOWN]))
            + ", …" * (len(runs) > _RUNS_SHOWN),
        }
        for (experiment, cause), runs in failed.groupby(["experiment", "cause"], sort=False)
    ]
    return Section(
        "Failures",
        [
            "Failed runs are left out above. If failing depends on how a run was going, that "
            "biases what is left.",
            Table(pd.DataFrame(rows), "Failed runs by cause", download=failed),
        ],
    )


def provenance_section(ds: xr.Dataset) -> Section:
    with ResultsFile(ds.attrs["source"]) as file:
        arithmetic = pd.unique(file.column("arithmetic")[file.status == DONE])
    facts = [
        ("File", file.path.name),
        ("Model", f"{ds.attrs['model']}, version {ds.attrs['model_version']}"),
        ("Program", ds.attrs["program_version"]),
        ("Libraries", ds.attrs["libraries"]),
        *(("Computed by", each) for each in arithmetic),
        ("Cost", f"{column(distinct(ds), 'seconds').sum():,.1f} core-seconds"),
    ]
    settings = [
        (name, _show_levels(ds, name).removeprefix(f"{name}: "), ds[name].attrs["long_name"])
        for name in parameters(ds)
    ]
    meanings = [(name, ds.variables[name].attrs["long_name"]) for name in outputs(ds)]
    return Section(
        "Provenance",
        [
            Table(pd.DataFrame(facts, columns=["What", "Value"]), "Where the results came from"),
            Listing(ds.attrs["sweep"], "The sweep file"),
            Table(
                pd.DataFrame(settings, columns=["Name", "Values", "Meaning"]), "Parameters", True
            ),
            Table(pd.DataFrame(meanings, columns=["Name", "Meaning"]), "Metrics", True),
        ],
    )
