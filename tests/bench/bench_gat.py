"""The GAT against PyTorch Geometric, on one core and on the graphs of default platform runs.

Times are CPU times, the least of several. The peer's time for a run is the sum over that run's
cycles of our number of epochs times its least epoch on that cycle's graph.
PYG_PYTHON names a Python that has PyTorch Geometric; without it, only our own figures are given.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from bench import Row, peer_json
from support import BUILD

EPOCH_USERS = (100, 500, 5000, 10000)
RUN_TARGETS = {100: 12, 10000: 6}


def ours(*arguments):
    output = subprocess.check_output([BUILD / "tests/bench/gat", *arguments], text=True)
    pairs = (line.split(" ", 1) for line in output.splitlines())
    return {name: text if name == "arithmetic" else float(text) for name, text in pairs}


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def versus(what, own, theirs, key, target):
    if not theirs:
        return Row(what, duration(own), "PYG_PYTHON is not set", "", f"{target}×")
    text = f"{duration(theirs[key])}, {theirs['mode']}"
    return Row(what, duration(own), text, f"{theirs[key] / own:.1f}×", f"{target}×")


def kernel_rows(users, figures, machine):
    for what, seconds, work, limit, unit in [
        ("projection", "project", "project_flops", ("gemm_flops", "gemm"), "GFLOP/s"),
        ("attention, forward", "attend", "gathered_bytes", ("read_bytes", "read"), "GB/s"),
        (
            "attention, backward",
            "attend_backward",
            "backward_bytes",
            ("read_bytes", "read"),
            "GB/s",
        ),
    ]:
        rate, best = figures[work] / figures[seconds], machine[limit[0]] / machine[limit[1]]
        against = "a large sgemm" if unit == "GFLOP/s" else "reading main memory"
        yield Row(
            f"GAT {what}, {users:,} users",
            f"{rate / 1e9:.0f} {unit}",
            f"{best / 1e9:.0f} {unit}, {against}",
            f"{rate / best:.0%}",
        )


def measure():
    machine = ours()
    with tempfile.TemporaryDirectory() as root:
        folders = {users: tempfile.mkdtemp(dir=root) for users in EPOCH_USERS}
        cycles = {n: ours(f"n_users={n} measure_every=50", folders[n]) for n in EPOCH_USERS}
        theirs = {}
        if "PYG_PYTHON" in os.environ:
            theirs = peer_json(Path(__file__).with_name("gat_peer.py"), *folders.values())
    runs = {users: ours(f"n_users={users}") for users in (100, 1000, 10000)}

    version = f"PyTorch Geometric {theirs['version']}" if theirs else ""
    yield Row("GAT libraries", machine["arithmetic"], version)
    for users, figures in cycles.items():
        what = f"GAT epoch, {users:,} users"
        yield versus(what, figures["epoch"], theirs.get(folders[users]), "epoch", 15)
    for users, target in RUN_TARGETS.items():
        what = f"Whole GAT run against the peer's training alone, {users:,} users"
        yield versus(what, runs[users]["run"], theirs.get(folders[users]), "run", target)
    small, large = runs[1000], runs[10000]
    yield Row(
        "GAT training in a run, 10,000 users against 1,000",
        f"{duration(large['train'])}, {large['epochs']:.0f} epochs",
        f"{duration(small['train'])}, {small['epochs']:.0f} epochs",
        f"{large['train'] / small['train']:.1f}×",
        "at most 15×",
    )
    memory = f"{large['peak_bytes'] / 1e6:.0f} MB"
    yield Row("Peak memory of a GAT run, 10,000 users", memory, target="250 MB")
    for users in (100, 10000):
        yield from kernel_rows(users, cycles[users], machine)
