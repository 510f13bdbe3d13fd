"""Corpora, imported as a user would import them, and runs of the recognition model on them."""

import gzip
from types import SimpleNamespace

import h5py
import pandas as pd

import coevo
from coevo.importers.cli import main as coevo_import
from support import run_coevo


def import_table(table, path):
    """Import a frame that has a row per paper, and lists in its cells."""
    joined = table.map(lambda cell: ";".join(map(str, cell)) if isinstance(cell, list) else cell)
    joined.to_csv(path.with_suffix(".csv"), index=False)
    assert coevo_import(["papers", str(path.with_suffix(".csv")), "-o", str(path)]) == 0
    return path


def import_aminer(data, folder):
    """AMiner as Zhang et al. (KDD 2019) cut it. A paper's venue is its topic."""

    def read(separator, *names):
        texts = [
            gzip.decompress((data / "aminer-hetgnn" / f"{name}.txt.gz").read_bytes()).decode()
            for name in names
        ]
        return pd.Series(
            dict(line.split(separator) for text in texts for line in text.splitlines())
        )

    def read_lists(name):
        return read(":", f"{name}_train", f"{name}_test").str.split(",")

    table = pd.DataFrame(
        {
            "year": read("\t", "p_time").astype(int) + 2005,
            "authors": read_lists("p_a_list"),
            "topics": read(",", "p_v"),
            "references": read_lists("p_p_cite_list"),
        }
    )
    return import_table(table.reset_index(names="id"), folder / "aminer.h5")


def import_vispubdata(data, folder):
    path = folder / "vispubdata.h5"
    source = data / "vispubdata" / "papers-1990-2023.tsv.gz"
    assert coevo_import(["papers", str(source), "-o", str(path)]) == 0
    return path


def read_corpus(path, year):
    """A corpus's links as frames, each with only the papers up to `year`."""
    names = {
        "writes": ["author", "paper"],
        "cites": ["paper", "cited"],
        "about": ["paper", "topic"],
    }
    with h5py.File(path) as file:
        years = pd.Series(file["paper_year"][:])
        links = {name: pd.DataFrame(file[name][:], columns=ends) for name, ends in names.items()}
    years = years[years <= year]
    for name, frame in links.items():
        links[name] = frame[(frame.filter(["paper", "cited"]) < len(years)).all(axis=1)]
    return SimpleNamespace(years=years, **links)


def recognise(folder, *options, expect=0, ranks=None, **settings):
    """Run one configuration into folder/run.h5. Returns the finished process."""
    folder.mkdir(exist_ok=True)
    (folder / "run.yaml").write_text("model: recognition\n")
    for name, value in settings.items():
        options += ("--set", f"{name}={value}")
    arguments = ("run", folder / "run.yaml", "-o", folder / "run.h5", "--quiet", *options)
    return run_coevo(*arguments, expect=expect, ranks=ranks)


def look_inside(folder, **settings):
    """One run's summary, and the tables that `coevo replay` writes of it."""
    recognise(folder, **settings)
    run_coevo("replay", folder / "run.h5", "--run", 0, "-o", folder / "tables")
    tables = {path.stem: pd.read_csv(path) for path in (folder / "tables").glob("*.csv")}
    with coevo.open(folder / "run.h5") as ds:
        return SimpleNamespace(summary={name: ds[name].item() for name in ds.data_vars}, **tables)
