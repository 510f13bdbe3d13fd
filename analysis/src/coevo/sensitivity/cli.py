"""`coevo sensitivity`."""

import argparse
from collections.abc import Sequence

from coevo.command import run_command
from coevo.sensitivity.analysis import RESULTS, sensitivity, write_design
from coevo.study import output_folder, study_parser
from coevo.tables import export


def main(arguments: Sequence[str] | None = None) -> int:
    parser = study_parser(
        "sensitivity",
        "Find which parameters the outcomes depend on, by Morris's or Sobol's method. "
        "The same command resumes.",
    )
    parser.add_argument(
        "--design-only", action="store_true", help="write the sweep, for `coevo submit`, and stop"
    )
    return run_command(parser, _analyse, arguments)


def _analyse(options: argparse.Namespace) -> None:
    folder = output_folder(options)
    if options.design_only:
        sweep = write_design(options.study, folder)
        print(f"Next: coevo submit {sweep} -o {folder / RESULTS}")
        return
    indices = sensitivity(
        options.study,
        folder,
        ranks=options.ranks,
        launcher=options.launcher,
        progress=not options.quiet,
    )
    export(indices, folder / "indices.csv")
    print(indices.set_index(["metric", "parameter"]).to_string(float_format="{:.3g}".format))
