"""SIGKILL at random moments: during runs, commits and builds, to one rank or to all."""

import random
import subprocess
import time
from collections import Counter

import numpy as np
import pytest

from toy import DONE, Lab, assert_right, family, kill

RESULTS = ("series", "summary", "checksum", "has_metric", "status", "saved_networks/checksum")
SEEDS_A_ROUND, ROUNDS_A_FILE = 8, 12


def write_sweep(lab):
    """Two experiments that share runs. They overstate their time, so that commits are frequent."""
    base = {"steps": 1500, "nap": 0.002, "candour": 100, "nodes": 30}
    experiments = {"a": {"grid": {"rate": [0.5, 1]}}, "b": {"grid": {"rule": ["add", "halve"]}}}
    lab.write(base=base, experiments=experiments, save=["network"])


def by_run(found):
    order = np.lexsort((found["seed"], found["config"]))
    return {name: found[name][order].tobytes() for name in RESULTS}


def kill_once(lab, seeds, chance):
    """Start the sweep and kill it. Returns what it was doing, or None if it had already ended."""
    draft = lab.folder / "s.h5.tmp"
    left_over = draft.stat().st_mtime_ns if draft.exists() else None

    def building():
        try:
            return draft.stat().st_mtime_ns != left_over
        except FileNotFoundError:
            return False

    cue, delay = chance.choice([(building, 0.01), (lab.started, 0.05), (lab.started, 0.05)])
    ranks = chance.choice([None, 2, 3])
    with lab.running("--seeds", seeds, ranks=ranks, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not cue():
            time.sleep(0.001)
        time.sleep(chance.uniform(0, delay))
        if process.poll() is not None:
            assert process.returncode == 0
            return None
        members = family(process.pid)
        victims = members[1:] or members
        kill(victims if chance.random() < 0.5 else [chance.choice(victims)])
        if process.wait(60) == 0:
            return None
    return "building" if building() else "running"


def survive_kills(folder, wanted):
    chance, moments = random.Random(wanted), Counter()
    undisturbed = Lab(folder)
    write_sweep(undisturbed)
    undisturbed.run("--seeds", SEEDS_A_ROUND * ROUNDS_A_FILE)
    expected = by_run(undisturbed.read())

    lab = Lab(folder)
    while moments.total() < wanted:
        lab.output.unlink()
        seen = set()
        for turn in range(1, ROUNDS_A_FILE + 1):
            if moment := kill_once(lab, SEEDS_A_ROUND * turn, chance):
                moments[moment] += 1
            if seen or lab.output.exists():
                found = lab.read()
                assert_right(found)
                done = set(found["run"][found["status"] == DONE])
                assert seen <= done
                seen = done
        lab.run("--seeds", SEEDS_A_ROUND * ROUNDS_A_FILE)
        assert by_run(lab.read()) == expected
        assert sorted(path.name for path in folder.glob("s.h5*")) == ["s.h5", "s.h5.lock"]
    return moments


def test_a_few_kills_lose_nothing(tmp_path):
    survive_kills(tmp_path, 5)


@pytest.mark.long
def test_500_kills_lose_nothing(tmp_path):
    moments = survive_kills(tmp_path, 500)
    print(moments)
    assert min(moments["building"], moments["running"]) >= 50
