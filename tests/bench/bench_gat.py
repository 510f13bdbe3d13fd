"""The GAT against PyTorch Geometric, on one core and on the graphs of default platform runs.

Times are CPU times, the least of several. The peer's time for a run is the sum over that run's
cycles of our number of epochs times its least epoch on that cycle's graph.
"""

import tempfile
from pathlib import Path

from bench import Row, duration, figures_of, peer_json

EPOCH_USERS = (100, 500, 5000, 10000)
RUN_TARGETS = {100: 12, 10000: 6}


def versus(what, ours, peer, figure, target):
    theirs = f"{duration(peer[figure])}, {peer['mode']}"
    ratio = peer[figure] / ours[figure]
    return Row(what, duration(ours[figure]), theirs, f"{ratio:.1f}×", f"{target}×")


def kernel_rows(users, figures, machine):
    """Attention counts the bytes that its edges touch, so caches can take it past 100%."""
    for what, kernel, limit, unit, against in [
        ("projection", "project", "gemm", "GFLOP/s", "a large sgemm"),
        ("attention, forward", "attend", "read", "GB/s", "reading main memory"),
        ("attention, backward", "attend_backward", "read", "GB/s", "reading main memory"),
    ]:
        rate = figures[f"{kernel}_work"] / figures[kernel] / 1e9
        best = machine[f"{limit}_work"] / machine[limit] / 1e9
        cells = f"{rate:.0f} {unit}", f"{best:.0f} {unit}, {against}", f"{rate / best:.0%}"
        yield Row(f"GAT {what}, {users:,} users", *cells)


def measure():
    machine = figures_of("gat")
    with tempfile.TemporaryDirectory() as root:
        folders = {users: tempfile.mkdtemp(dir=root) for users in EPOCH_USERS}
        cycles = {
            users: figures_of("gat", f"n_users={users} measure_every=50", folder)
            for users, folder in folders.items()
        }
        peer = peer_json(Path(__file__).with_name("gat_peer.py"), *folders.values())
    runs = {users: figures_of("gat", f"n_users={users}") for users in (100, 1000, 10000)}

    yield Row("GAT libraries", machine["arithmetic"], f"PyTorch Geometric {peer['version']}")
    for users, figures in cycles.items():
        yield versus(f"GAT epoch, {users:,} users", figures, peer[folders[users]], "epoch", 15)
    for users, target in RUN_TARGETS.items():
        what = f"Whole GAT run against the peer's training alone, {users:,} users"
        yield versus(what, runs[users], peer[folders[users]], "run", target)
    small, large = runs[1000], runs[10000]
    yield Row(
        "GAT training in a run, 10,000 users against 1,000",
        f"{duration(large['train'])}, {large['epochs']:.0f} epochs",
        f"{duration(small['train'])}, {small['epochs']:.0f} epochs",
        f"{large['train'] / small['train']:.1f}×",
        "at most 15×",
    )
    for users in (500, 10000):
        yield from kernel_rows(users, cycles[users], machine)
