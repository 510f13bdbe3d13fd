"""The structure metrics of one step against igraph's C library, on networks that runs grew."""

import subprocess

from bench import Row
from support import BUILD


def measure():
    for users, target in [(100, 10), (1_000, 40), (10_000, 70)]:
        printed = subprocess.check_output([BUILD / "tests/bench/structure", str(users)], text=True)
        version, *figures = printed.split()
        ours, theirs, our_louvain, their_louvain, our_q, their_q = map(float, figures)
        yield Row(
            f"All structure metrics, {users:,} users",
            f"{ours * 1e3:.3g} ms",
            f"igraph {version}: {theirs * 1e3:.4g} ms",
            f"{theirs / ours:.0f}×",
            f"{target}×",
        )
        yield Row(
            f"Louvain, {users:,} users",
            f"{our_louvain * 1e3:.3g} ms, modularity {our_q:.4f}",
            f"igraph {version}: {their_louvain * 1e3:.3g} ms, {their_q:.4f}",
            f"{their_louvain / our_louvain:.0f}×",
            "6×",
        )
