"""Reading, expanding and planning large sweep files, beside PyYAML's C loader reading them."""

import json
import random
import resource
import tempfile
import time
from pathlib import Path

import yaml

from bench import Row
from support import run_coevo


def planning_seconds(path):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_coevo("plan", path, cwd=path.parent)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure():
    draw = random.Random(0)
    names = ["tau", "r_explore", "enthusiast_ratio", "initial_satisfaction"]
    points = [{name: draw.random() for name in names} for _ in range(100_000)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sweep.yaml"
        path.write_text(json.dumps({"points": points}))
        ours = min(planning_seconds(path) for _ in range(3))
        start = time.process_time()
        yaml.load(path.read_text(), yaml.CSafeLoader)
        theirs = time.process_time() - start
        peer = f"{theirs:.2f} s, PyYAML's C loader reading the file"
        yield Row("`plan`, 100,000 points", f"{ours:.2f} s", peer, f"{theirs / ours:.1f}×")

        sample = {"count": 100_000, "ranges": {name: [0, 1] for name in names}}
        path.write_text(json.dumps({"seeds": 10, "base": {"steps": 1}, "sample": sample}))
        yield Row("`plan`, a million sampled runs", f"{planning_seconds(path):.2f} s")
