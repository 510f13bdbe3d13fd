"""`coevo calibrate`."""

import argparse
import sys
from collections.abc import Iterator, Sequence

import pandas as pd

from coevo.calibration.fitting import Calibration, calibrate
from coevo.command import run_command
from coevo.study import output_folder, study_parser
from coevo.tables import export


def main(arguments: Sequence[str] | None = None) -> int:
    parser = study_parser(
        "calibrate",
        "Fit parameters to target metrics, judge the fits on fresh seeds, and write them as a "
        "sweep file. The same command resumes.",
    )
    return run_command(parser, _calibrate, arguments)


def _calibrate(options: argparse.Namespace) -> None:
    folder = output_folder(options)
    result = calibrate(
        options.study,
        folder,
        ranks=options.ranks,
        launcher=options.launcher,
        progress=lambda line: options.quiet or print(line, file=sys.stderr),
    )
    for name in ("fits", "errors", "parameters", "distances"):
        export(getattr(result, name), folder / f"{name}.csv")
    print(*_report(result), sep="\n\n")


def _report(result: Calibration) -> Iterator[str]:
    for held_out, title in ((False, "Targets"), (True, "Held-out targets")):
        if not (means := result.mean_error(held_out=held_out)).empty:
            yield f"{title}, on {result.fresh_seeds} fresh seeds:\n{_errors(result, held_out)}"
            each_fit = ", ".join(f"{mean:.1%} (fit {fit})" for fit, mean in means.items())
            yield f"Mean error: {each_fit}"
    if not result.distances.empty:
        table = result.distances.rename("fit {}".format).T.rename_axis(columns=None)
        yield f"Kolmogorov-Smirnov distances from the graph:\n{table.round(3).to_string()}"
    if not result.parameters.empty:
        yield (
            f"Equally good fits, {len(result.fits)} of {result.searches} searched:\n"
            f"{_parameters(result)}"
        )
        if not result.mean_error().iloc[0] <= result.tolerance:
            yield (
                f"The best fit misses by more than the tolerance of {result.tolerance:.1%}. "
                "Widen a range that is at a bound, fit more parameters, or search longer."
            )
    yield f"Next: coevo run {result.sweep}"


def _errors(result: Calibration, held_out: bool) -> str:
    errors = result.errors.query(f"fit == 1 and held_out == {held_out}").set_index("metric")
    table = errors[["target", "simulated"]].map("{:.4g}".format)
    table["error"] = errors["error"].map("{:+.1%}".format)
    table["standard error"] = errors["standard_error"].map("{:.1%}".format)
    return table.to_string(index_names=False)


def _parameters(result: Calibration) -> str:
    values = pd.concat(
        [result.parameters[["from", "to"]], result.fits.rename("fit {}".format).T], axis=1
    )
    table = values.map("{:.4g}".format)
    table["range left open"] = result.parameters["open"].map("{:.0%}".format)
    table["verdict"] = result.parameters["verdict"]
    return table.to_string(index_names=False)
