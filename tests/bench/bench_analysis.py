"""The Python package on a file of 100,000 runs with the platform model's shape, beside xarray."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from bench import Row
from support import run_coevo
from synthetic import factorial, write_results

# Each call gets a fresh process, so that no cache helps it and the peak memory is its own.
TIMER = """
import sys, time
from pathlib import Path
import coevo, xarray
coevo.open, coevo.table, coevo.effect, xarray.backends.list_engines()
start = time.process_time()
exec(sys.argv[2], {"coevo": coevo, "xarray": xarray, "path": sys.argv[1]})
print(time.process_time() - start)
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
PLAIN = "xarray.open_dataset(path, engine='h5netcdf', phony_dims='sort')"
EFFECT = "coevo.effect(coevo.open(path), 'transitivity', 't_activate', 10, 40)"
CALLS = [
    ("open", "coevo.open(path)", PLAIN, "under 1 s"),
    (
        "open, table",
        "coevo.table(coevo.open(path))",
        f"{PLAIN}.series[..., -1].values",
        "under 3 s, 1 GB",
    ),
    ("open, effect in each of 2,500 configurations", EFFECT, None, "under 3 s, 1 GB"),
]


def _write(path):
    design = factorial(20, t_activate=[10, 40], tau=np.linspace(0, 1, 50), n_users=range(50, 100))
    listed = json.loads(run_coevo("params", "--json").stdout)
    design = design.assign(
        **{each["name"]: each["default"] or 0 for each in listed if each["name"] not in design}
    )
    values = np.random.default_rng(0).random((len(design), 51), np.float32)
    metrics = json.loads(run_coevo("metrics", "--json").stdout)["metrics"]
    return write_results(path, design, {each["name"]: values for each in metrics})


def _time(path, code):
    """The best of three: seconds, and the peak in MB."""
    command = [sys.executable, "-c", TIMER, str(path), code]
    seconds, kilobytes = min(
        tuple(map(float, subprocess.check_output(command).split())) for _ in range(3)
    )
    return seconds, kilobytes / 1024


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = _write(Path(folder) / "large.h5")
        for name, ours, peer, target in CALLS:
            seconds, megabytes = _time(path, ours)
            what = f"Python, 100,000 runs ({path.stat().st_size / 1e9:.1f} GB): {name}"
            row = Row(what, f"{seconds:.2f} s, {megabytes:.0f} MB", target=target)
            if peer:
                plain = _time(path, peer)[0]
                row = row._replace(
                    peer=f"xarray, bare arrays: {plain:.2f} s", ratio=f"{plain / seconds:.1f}×"
                )
            yield row
