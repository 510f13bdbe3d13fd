"""Whole runs through `coevo run`: how time and memory grow, and platforms of unusual shape."""

import json
import subprocess
import tempfile
from pathlib import Path

from bench import Row, cost_of
from support import BUILD, ROOT, run_coevo

SHAPES = [
    {},
    {"initial_follows": 50},
    {"initial_follows": 0.5},
    {"feed_size": 30},
    {"n_topics": 300},
    {"r_explore": 10},
    {"gat_hidden": 45, "gat_heads": 3},
    {"gat_hidden": 64, "gat_heads": 1},
    {"n_users": 100, "steps": 2000},
]


def whole_sweep(folder, sweep):
    """Seconds and peak megabytes on one rank, and what `plan` expected of them."""
    results = folder / "results.h5"
    results.unlink(missing_ok=True)
    plan = json.loads(run_coevo("plan", sweep, "-o", results, "--json").stdout)
    seconds, megabytes = cost_of("run", sweep, "-o", results, "--quiet")
    planned = f"plan: {plan['core_hours'] * 3600:.3g} s, {plan['memory_bytes'] / 1e6:.0f} MB"
    return f"{seconds:.3g} s, {megabytes:.0f} MB", planned


def one_run(folder, settings):
    sweep = folder / "sweep.yaml"
    sweep.write_text(json.dumps({"base": settings}))
    return whole_sweep(folder, sweep)


def measure():
    small, large = map(float, subprocess.check_output([BUILD / "tests/bench/scaling"]).split())
    yield Row(
        "A GAT run less ranking and paths, 10,000 users",
        f"{large:.3g} s",
        f"1,000 users: {small:.3g} s",
        f"{large / small:.1f}× the time",
        "at most 15×",
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield Row("`paper18` on one rank", *whole_sweep(folder, ROOT / "sweeps/paper18.yaml"))
        yield Row("A run of 100,000 users", *one_run(folder, {"n_users": 100_000}), "", "2,500 MB")
        yield Row("A run of 10,000 users", *one_run(folder, {"n_users": 10_000}), "", "250 MB")
        seconds, _ = cost_of("replay", folder / "results.h5", "--run", 0, "-o", folder / "inside")
        written = sum(path.stat().st_size for path in folder.glob("inside/*"))
        yield Row("Replaying it", f"{seconds:.3g} s, writing {written / 1e6:.0f} MB")
        for shape in SHAPES:
            settings = {"n_users": 1000} | shape
            words = ", ".join(f"{name} {value}" for name, value in settings.items())
            yield Row(f"A run with {words}", *one_run(folder, settings))
