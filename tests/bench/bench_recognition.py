"""The recognition model: the gnn against PyTorch Geometric, the matrix on two cores, and growth.

PYG_PYTHON names a Python that has PyTorch Geometric. The AMiner rows need the data sets.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import coevo
from bench import Row, cost_of, peer_json, timed
from corpora import import_aminer, look_inside, read_corpus
from support import BUILD, ROOT, SHARED_DATA

YEAR = 2012
AMINER_PAPERS = 21_000


def write_graph(folder, corpus):
    """The graph and examples of one fold's training under the lightgcn hypothesis."""
    run = look_inside(folder, corpus=corpus, year=YEAR, truth="lightgcn")
    past, members = read_corpus(corpus, YEAR), run.authors["author"].to_numpy()
    known = run.examples.query("fold != 0")
    places = np.searchsorted(members, known[["chooser", "other"]])
    validates = known.groupby("together").cumcount().to_numpy() % 8 == 0
    np.savez(
        folder / "graph.npz",
        counts=[past.writes["author"].max() + 1, len(past.years), past.about["topic"].max() + 1],
        writes=past.writes,
        shown=run.lists.query("hypothesis == 'lightgcn'")[["author", "paper"]],
        cites=past.cites,
        about=past.about,
        members=members,
        training=places[~validates],
        validation=places[validates],
    )


def epoch_rows(folder, corpus):
    write_graph(folder, corpus)
    peer = peer_json(Path(__file__).with_name("gnn_peer.py"), folder)
    fixture = os.path.relpath(folder / "problem", ROOT / "tests/fixtures")
    variables = os.environ | {"GNN_PROBLEM": fixture, "CK_VERBOSITY": "silent"}
    printed = subprocess.check_output([BUILD / "tests/bench/gnn"], cwd=ROOT, env=variables)
    seconds, loss = map(float, printed.split())
    for way, (their_seconds, their_loss) in peer["ways"].items():
        assert abs(loss - their_loss) < 1e-3, f"the fifth losses are {loss} and {their_loss}"
        yield Row(
            f"Recognition gnn epoch, AMiner {YEAR}",
            f"{seconds * 1e3:.3g} ms",
            f"PyTorch Geometric {peer['version']}, {way}: {their_seconds * 1e3:.3g} ms",
            f"{their_seconds / seconds:.1f}×",
            "5×",
        )


def matrix_row(folder, corpus):
    sweep = {
        "model": "recognition",
        "seeds": 20,
        "base": {"corpus": corpus, "year": YEAR},
        "grid": {"truth": ["none", "top_paper", "top_paper_topic", "lightgcn"]},
    }
    seconds, _ = timed(coevo.run, sweep, folder / "matrix.h5", ranks=2, progress=False)
    return Row(f"80 linear runs, AMiner {YEAR}, two ranks", f"{seconds:.0f} s", target="120 s")


def cost_of_run(folder, papers):
    sweep = folder / f"generated-{papers}.yaml"
    sweep.write_text(f"model: recognition\nbase: {{generated_papers: {papers}, truth: lightgcn}}")
    return cost_of("run", sweep, "-o", f"{sweep}.h5")


def growth_rows(folder):
    small, large = (cost_of_run(folder, factor * AMINER_PAPERS) for factor in (1, 10))
    for what, unit, one, ten in zip(
        ("time", "peak memory"), ("s", "MB"), small, large, strict=True
    ):
        yield Row(
            f"Recognition {what}, {AMINER_PAPERS:,} generated papers × 10 against × 1",
            f"{ten:,.4g} {unit}",
            f"{one:.3g} {unit}",
            f"{ten / one:.1f}×",
        )


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from growth_rows(folder)
        if not SHARED_DATA.is_dir():
            yield Row("Recognition on AMiner", f"the data sets are absent: {SHARED_DATA}")
            return
        corpus = import_aminer(SHARED_DATA, folder)
        if "PYG_PYTHON" in os.environ:
            yield from epoch_rows(folder, corpus)
        else:
            yield Row("Recognition gnn epoch", "", "PYG_PYTHON is not set")
        yield matrix_row(folder, corpus)
