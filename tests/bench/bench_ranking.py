"""Ranking against the plain way, each recommender against the GAT, and LightGCN against its peer.

Times are CPU times on one core.
"""

import os
import tempfile
from pathlib import Path

from bench import Row, duration, figures_of, peer_json


def run(recommender, *plain_width):
    settings = f"n_users=10000 measure_every=50 recommender={recommender}"
    return figures_of("ranking", settings, *plain_width)


def ranking_rows(gat, similarity):
    assert similarity["agreement"] > 0.999, "the two ways disagree by more than rounding"
    machine = figures_of("ranking")
    for name, figures in ("gat", gat), ("similarity", similarity):
        yield Row(
            f"A run's ranking, `{name}`, 10,000 users",
            duration(figures["rank"]),
            f"sgemm and top 10 at every step: {duration(figures['plain'])}",
            f"{figures['plain'] / figures['rank']:.1f}×",
            "2.5×",
        )
    yield Row(
        "Top-10 search with nothing pruned, 64 wide",
        f"{machine['top_k'] / 1e9:.0f} GFLOP/s",
        f"{machine['gemm'] / 1e9:.0f} GFLOP/s, a large sgemm, {machine['arithmetic']}",
        f"{machine['top_k'] / machine['gemm']:.0%}",
    )


def recommender_rows(gat):
    theirs = gat["train"] + gat["rank"]
    others = ["random", "popularity", "pagerank", "lightgcn", "similarity rerank_diversity=0.5"]
    for recommender in others:
        figures = run(recommender)
        ours = figures["train"] + figures["rank"]
        what = f"Training and ranking in a run, `{recommender}`, 10,000 users"
        yield Row(what, duration(ours), f"`gat`: {duration(theirs)}", f"{theirs / ours:.1f}×", "1×")


def lightgcn_row():
    what = "LightGCN update, 48,000 nodes, 66,000 edges, 64 wide"
    with tempfile.NamedTemporaryFile() as edges:
        ours = figures_of("lightgcn", edges.name)["update"]
        if "PYG_PYTHON" not in os.environ:
            return Row(what, duration(ours), "PYG_PYTHON is not set", "", "5×")
        peer = peer_json(Path(__file__).with_name("lightgcn_peer.py"), edges.name)
    way, theirs = min(peer["ways"].items(), key=lambda pair: pair[1])
    text = f"PyTorch Geometric {peer['version']}, {way}: {duration(theirs)}"
    return Row(what, duration(ours), text, f"{theirs / ours:.1f}×", "5×")


def measure():
    gat = run("gat", "64")
    yield from ranking_rows(gat, run("similarity", "30"))
    yield from recommender_rows(gat)
    yield lightgcn_row()
