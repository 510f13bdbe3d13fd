"""Benchmarks against peers. Each bench_*.py has a `measure()` that yields rows of one table."""

import json
import os
import subprocess
import time
from typing import NamedTuple

from support import BUILD, command_line, run_command


class Row(NamedTuple):
    """One comparison, or with only `what` and `ours` one figure. Values carry their units."""

    what: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def timed(function, *arguments, **options):
    """A call's seconds by the wall clock, and its result."""
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def cost_of(*arguments):
    """The program's seconds and peak megabytes. A child of this process would inherit its peak."""
    seconds, done = timed(run_command, "time", "--format=%M", *command_line(*arguments))
    return seconds, int(done.stderr.split()[-1]) * 1024 / 1e6


def figures_of(program, *arguments):
    """The "name value" lines that a program of this folder prints. Only `arithmetic` is text."""
    output = subprocess.check_output([BUILD / "tests/bench" / program, *arguments], text=True)
    pairs = (line.split(" ", 1) for line in output.splitlines())
    return {name: text if name == "arithmetic" else float(text) for name, text in pairs}


def peer_json(*words):
    """What the Python that PYG_PYTHON names prints, on one core and with its best settings."""
    settings = {
        "PYTHONWARNINGS": "ignore::FutureWarning",
        "OMP_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
        "TORCHINDUCTOR_CACHE_DIR": str(BUILD / "inductor"),
        "TORCHINDUCTOR_COMPILE_THREADS": "1",
        # By default, each large tensor would be mapped and faulted in afresh.
        "MALLOC_MMAP_MAX_": "0",
        "MALLOC_TRIM_THRESHOLD_": str(2**34),
    }
    command = [os.environ["PYG_PYTHON"], *words]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))
