"""`coevo report`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import coevo
from coevo.command import run_command


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="coevo report",
        description="Write one self-contained page about a sweep, finished or not: what was "
        "varied, what it changed and how surely, the failures and the provenance.",
    )
    parser.add_argument("results", metavar="RESULTS.h5", type=Path)
    parser.add_argument(
        "-o", "--output", metavar="PAGE.html", type=Path, help="default: RESULTS.html"
    )
    parser.add_argument(
        "--metrics",
        metavar="A,B",
        type=lambda text: [name.strip() for name in text.split(",")],
        help="the metrics to lead with",
    )
    parser.add_argument(
        "--table",
        metavar="FILE",
        type=Path,
        help="also write each run at its last step, as .csv or .parquet",
    )
    return run_command(parser, _report, arguments)


def _report(options: argparse.Namespace) -> None:
    # Imported here so that --help is quick.
    import matplotlib

    matplotlib.use("agg")
    from coevo.report.build import write_report

    page = options.output or options.results.with_suffix(".html")
    if page.suffix.lower() not in (".html", ".htm") or page.resolve() == options.results.resolve():
        raise coevo.InputError(f"the page needs a name of its own that ends in .html, not {page}")
    ds = write_report(options.results, page, options.metrics)
    print(page)
    if options.table:
        coevo.export(coevo.table(ds), options.table)
        print(options.table)
