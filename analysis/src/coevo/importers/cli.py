"""`coevo import network` and `coevo import papers`."""

import argparse
import codecs
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from coevo.command import run_command
from coevo.errors import InputError
from coevo.importers import network
from coevo.importers.edges import read_edges
from coevo.importers.files import Datasets, check_replaceable, write_imported
from coevo.importers.notes import Notes
from coevo.importers.paper_formats import read_papers
from coevo.importers.papers import FIELDS, build_corpus
from coevo.importers.table import DELIMITERS, Layout, read_table
from coevo.importers.users import UserOptions, read_users
from coevo.options import above_zero, at_least


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="coevo import", description="Turn your data into a file that a model can start from."
    )
    kinds = parser.add_subparsers(required=True)
    _add_network_options(kinds.add_parser("network", help="a follow graph, for `network:`"))
    _add_papers_options(kinds.add_parser("papers", help="a corpus, for `corpus:`"))
    return run_command(parser, _import, arguments)


def _import(options: argparse.Namespace) -> None:
    check_replaceable(options.output)
    notes = Notes()
    write_imported(options.output, options.kind, options.build(options, notes))
    print(*notes, f"wrote {options.output}", sep="\n")


def _add_shared_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE.h5", help="the file to write")
    add = parser.add_argument_group("how the file is laid out").add_argument
    add("--delimiter", type=_delimiter, help=f"{', '.join(DELIMITERS)} or any one character")
    add("--encoding", type=_encoding, default=Layout.encoding, help="default: UTF-8")
    add("--skip-rows", type=at_least(0), default=0, metavar="N", help="lines to pass over first")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row has names")


def _delimiter(text: str) -> str:
    sign = DELIMITERS.get(text, text.replace("\\t", "\t"))
    if len(sign) != 1 or not sign.isascii() or sign in '"\r\n':
        raise argparse.ArgumentTypeError(f"give {', '.join(DELIMITERS)} or one character")
    return sign


def _encoding(text: str) -> str:
    try:
        return codecs.lookup(text).name
    except LookupError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _layout(options: argparse.Namespace, comments: str) -> Layout:
    return Layout(options.delimiter, options.encoding, options.skip_rows, comments, options.header)


def _add_network_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Import who follows whom. A COLUMN is a name, or a position from 1."
    parser.set_defaults(kind="network", build=_build_network)
    parser.add_argument("file", type=Path, help="an edge list or GraphML, gzipped or not")
    _add_shared_options(parser)
    add = parser.add_argument_group("ties").add_argument
    add("--follower", "--source", metavar="COLUMN", help="default: the first")
    add("--followee", "--target", metavar="COLUMN", help="default: the second")
    add("--reverse", action="store_true", help="the second follows the first")
    add("--undirected", action="store_true", help="each follows the other")
    add("--comments", default=Layout.comments, metavar="SIGNS", help="default: %(default)s")
    add("--sample", type=at_least(2), metavar="N", help="keep a breadth-first sample of N users")
    add("--seed", type=at_least(0), default=0, help="of the sample; default: 0")
    add = parser.add_argument_group("users").add_argument
    add("--users", type=Path, metavar="FILE", help="a table with a row for each user")
    add("--user", metavar="COLUMN", help="its ids; default: user or id")
    add("--post-rate", metavar="COLUMN", help="its posts per day; default: post_rate")
    add("--remote", metavar="COLUMN", help="true for accounts elsewhere; default: remote")
    add("--topics", metavar="COLUMN,...", help="its preferences; default: all named topic...")
    add("--steps-per-day", type=above_zero, default=1, metavar="N", help="default: 1")
    add("--cap-rates", action="store_true", help="lower higher rates to one post a step")
    add("--instance", metavar="DOMAIN", help="mark each name@another.domain as remote")


def _build_network(options: argparse.Namespace, notes: Notes) -> Datasets:
    ties, users = _read_network(options, notes)
    if options.reverse:
        ties = ties.rename(columns={"follower": "followee", "followee": "follower"})
        notes.append("reversed every tie")
    ties["mutual"] |= options.undirected
    graph = network.build_network(ties, users, notes)
    if options.instance:
        graph = network.mark_remote(graph, options.instance)
    if options.sample:
        notes.append(f"sampled {options.sample:,} of {len(graph.users):,}, seed {options.seed}")
        graph = network.sample_network(graph, options.sample, options.seed)
    return network.network_datasets(graph, notes)


def _read_network(options: argparse.Namespace, notes: Notes) -> tuple[pd.DataFrame, pd.DataFrame]:
    topics = [name.strip() for name in options.topics.split(",")] if options.topics else ()
    about_users = UserOptions(
        options.user,
        options.post_rate,
        options.remote,
        topics,
        options.steps_per_day,
        options.cap_rates,
    )
    table = None
    if options.file.name.lower().removesuffix(".gz").endswith((".graphml", ".xml")):
        from coevo.importers.graphml import read_graphml  # NetworkX is slow to load

        ties, table = read_graphml(options.file, notes)
    else:
        layout = _layout(options, options.comments)
        ties = read_edges(options.file, layout, options.follower, options.followee, notes)
    if options.users:
        layout = Layout(encoding=options.encoding, comments=options.comments)
        table = read_table(options.users, layout, about_users.roles, notes)
    if table is not None:
        return ties, read_users(table, about_users, notes)
    if about_users != UserOptions():
        raise InputError("options about the users' columns and rates need a table: give --users")
    return ties, pd.DataFrame()


def _add_papers_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Import papers. A COLUMN is a name, or a position from 1."
    parser.set_defaults(kind="corpus", build=_build_corpus)
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="file",
        help="a table, DBLP-Citation-network JSON or OpenAlex works, gzipped or not",
    )
    _add_shared_options(parser)
    add = parser.add_argument_group("a table's columns").add_argument
    for field in FIELDS:
        add(f"--{field}", metavar="COLUMN", help=f"default: {field}, or another usual name")
    add("--list-separator", metavar="TEXT", help="between a cell's entries; default: ;")


def _build_corpus(options: argparse.Namespace, notes: Notes) -> Datasets:
    layout = _layout(options, comments="")  # a title may start with #
    frames = [
        read_papers(path, layout, vars(options), options.list_separator, notes)
        for path in options.files
    ]
    return build_corpus(frames, notes)
