"""`python -m coevo.paper`, which `make paper` runs from the root of the checkout."""

import argparse
import sys
from pathlib import Path
from typing import Any

import xarray as xr

import coevo
from coevo.command import run_command
from coevo.paper.scorecard import write_scorecard


def _replicate(options: argparse.Namespace) -> None:
    def run(name: str, **arguments: Any) -> xr.Dataset:
        sweep, output = Path("sweeps", f"{name}.yaml"), options.results / f"{name}.h5"
        print(f"{sweep} → {output}", file=sys.stderr)
        arguments.update(ranks=options.ranks, progress=sys.stderr.isatty())
        return coevo.run(sweep, output, **arguments)

    print(write_scorecard(run, options.docs))


parser = argparse.ArgumentParser(
    prog="coevo.paper",
    description="Run the papers' experiments, or what is left of them, and write the scorecard.",
)
parser.add_argument("-j", dest="ranks", type=int, help="local ranks; default: one for each core")
parser.add_argument("--results", type=Path, default="results/paper", help="default: %(default)s")
parser.add_argument("--docs", type=Path, default="docs", help="default: %(default)s")
sys.exit(run_command(parser, _replicate))
