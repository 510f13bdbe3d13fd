"""The engine: two ranks against one, tiny runs, rank 0's load, simulated clusters, large files.

Times are by the wall clock and include start-up, so they need a quiet machine with two cores.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from bench import Row, timed
from support import BUILD, ROOT, command_line, run_coevo, wait_for
from toy import Lab, read

TINY = {"n_users": 2, "n_topics": 3, "steps": 1, "recommender": "none"}
TINY_RUNS = 100_000
TRIES = 3  # of each side, whose best counts


def least_seconds(sweep, output, **options):
    """Of computing the whole sweep."""
    seconds = []
    for _ in range(TRIES):
        output.unlink(missing_ok=True)
        seconds.append(timed(run_coevo, "run", sweep, "-o", output, **options)[0])
    return min(seconds)


def two_ranks(folder):
    paper = ROOT / "sweeps" / "paper18.yaml"
    one, two = (least_seconds(paper, folder / f"{ranks}.h5", ranks=ranks) for ranks in (1, 2))
    yield Row(
        "`paper18` on two ranks",
        f"{two:.1f} s",
        f"one rank: {one:.1f} s",
        f"{one / two:.2f}×",
        "1.9×",
    )


def fastest_pool(saver, values, path):
    script = Path(__file__).with_name("task_pools.py")
    commands = [[sys.executable, script, "joblib"]] + [
        command_line("-m", "mpi4py.futures", script, "mpi4py", ranks=ranks, program=sys.executable)
        for ranks in (2, 3)
    ]
    tail = [saver, str(TINY_RUNS), str(values), path]
    return min(
        timed(subprocess.check_output, [*words, *tail], text=True) for words in commands * TRIES
    )


def empty_runs_seconds(folder, values):
    """The same with a toy model that computes next to nothing, as the pools' tasks do."""
    lab = Lab(folder)
    steps = values // 2 - 1  # it has two metrics
    lab.write(seeds=100, base={"steps": steps}, grid={"rate": list(range(TINY_RUNS // 100))})
    return least_seconds(lab.sweep, lab.output, ranks=2, program=lab.program)


def tiny_runs(folder):
    sweep, output = folder / "tiny.yaml", folder / "tiny.h5"
    grid = {"tau": np.linspace(0.4, 0.6, TINY_RUNS // 100).tolist()}
    sweep.write_text(json.dumps({"seeds": 100, "base": TINY, "grid": grid}))
    ours = {"two-user platforms": least_seconds(sweep, output, ranks=2)}
    values = read(output)["series"][0].size
    ours["empty runs"] = empty_runs_seconds(folder, values)
    for saver, saved in ("hdf5", "rows of an HDF5 file"), ("flat", "bytes of a flat file"):
        theirs, pool = fastest_pool(saver, values, folder / "pool")
        for runs, seconds in ours.items():
            yield Row(
                f"100,000 {runs} on two ranks, against empty tasks saved as {saved}",
                f"{TINY_RUNS / seconds:,.0f}/s",
                f"{pool.strip()}: {TINY_RUNS / theirs:,.0f}/s",
                f"{theirs / seconds:.1f}×",
                "5,000/s and 2×",
            )
    resuming = timed(run_coevo, "run", sweep, "-o", output)[0]
    yield Row("Resuming them, complete", f"{resuming:.2f} s", target="2 s")
    extending = timed(run_coevo, "run", sweep, "-o", output, "--seeds", 101)[0]
    yield Row("Adding a seed, 1,000 runs", f"{extending:.2f} s", target="seconds")


def rank_0_seconds_per_run(folder, seeds, **settings):
    """The CPU time of its first thread, polling included, over the middle of a busy sweep."""
    lab = Lab(folder)
    lab.output.unlink(missing_ok=True)
    lab.write(seeds=seeds, base={"nap": 0.001, **settings})

    def sample(share):
        wait_for(lambda: lab.log.read_bytes().count(b"\n") > share * seeds, pause=0.1)
        runs = lab.log.read_bytes().count(b"\n")
        return np.array([int(clock.read_text().split()[0]) * 1e-9, runs])

    with lab.running(ranks=32) as process:
        wait_for(lambda: lab.log.stat().st_size)
        rank_0 = re.search(r"\d+", lab.status()["holder"])[0]
        clock = Path(f"/proc/{rank_0}/task/{rank_0}/schedstat")
        seconds, runs = -sample(0.2) + sample(0.8)
        process.wait()
    return seconds / runs


def simulated_clusters(folder):
    # Runs that claim a second go out singly. They fail, so that their real time corrects nothing.
    per_batch = rank_0_seconds_per_run(folder, 30_000, candour=1000, trouble="fail")
    processes = [run.process for run in sorted(Lab(folder).started())]
    assert np.mean(np.diff(processes) == 0) < 0.25, "the runs went out in batches"
    per_run = rank_0_seconds_per_run(folder, 100_000)
    yield Row("Rank 0's CPU time a run, handed out singly", f"{per_batch * 1e6:.0f} µs")
    yield Row("Rank 0's CPU time a run, handed out in batches", f"{per_run * 1e6:.1f} µs")

    # Each configuration of paper18 is expected to take as long as its first seed did.
    measured = read(folder / "1.h5")["cost"][:, 0].reshape(18, -1)
    for ranks, seeds, slowness in [(64, 1000, 1), (4096, 64_000, 1), (4096, 64_000, 5)]:
        picks = np.random.default_rng(0).integers(measured.shape[1], size=(len(measured), seeds))
        actual = np.take_along_axis(measured, picks, axis=1).ravel()
        times = np.concatenate([[len(actual)], measured[:, 0].repeat(seeds), actual])
        words = [
            BUILD / "tests/bench/scheduling",
            *map(str, (ranks, slowness * per_batch, per_run)),
        ]
        took, bound = map(float, subprocess.check_output(words, input=times.tobytes()).split())
        yield Row(
            f"Simulated: `paper18` with {seeds:,} seeds on {ranks:,} ranks"
            + (f", if a batch cost rank 0 {slowness} times as much" if slowness > 1 else ""),
            f"{took:.1f} s",
            f"the least possible: {bound:.1f} s",
            f"+{took / bound - 1:.1%}",
            "+5%" if slowness == 1 else "",
        )


def million_runs(folder):
    lab = Lab(folder)
    lab.output.unlink(missing_ok=True)
    lab.environment = {}
    lab.write(seeds=100, grid={"rate": {"from": 1, "to": 10_000, "step": 1}})
    lab.run(ranks=2)
    for name, command in [("plan", lab.plan), ("status", lab.status)]:
        yield Row(
            f"`{name}` on a million finished runs of a toy model", f"{timed(command)[0]:.2f} s"
        )


def measure():
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        for part in (two_ranks, tiny_runs, simulated_clusters, million_runs):
            yield from part(Path(name))
