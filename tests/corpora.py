"""The public corpora, imported as a user would import them."""

import gzip

import pandas as pd

from coevo.importers.cli import main as coevo_import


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
