"""Drives the engine with the toy model of tools/toy.c, and knows what its results must be."""

import json
import os
import shutil
import signal
import subprocess
from collections import namedtuple
from contextlib import contextmanager, suppress
from pathlib import Path

import h5py
import numpy as np

from support import BUILD, command_line, run_coevo

TOY = BUILD / "tests" / "tools" / "toy"
PENDING, DONE, FAILED = 0, 1, 2
FACTORS = {"add": 1, "double": 2, "triple": 3, "halve": 0.5}

Started = namedtuple("Started", "seed rate rule nap process")


def read(path):
    """Every dataset of a results file, read as docs/results.md tells a live reader to."""
    with Path(path).open("rb", buffering=0) as raw, h5py.File(raw) as file:
        found = {"status": file["status"][:]}

        def keep(name, item):
            if isinstance(item, h5py.Dataset) and name not in found:
                found[name] = decode(item)

        file.visititems(keep)
    return found


def decode(dataset):
    if "_Encoding" in dataset.attrs:
        return np.array([row.tobytes().rstrip(b"\0").decode() for row in dataset[:]])
    return dataset.asstr()[:] if dataset.dtype == object else dataset[:]


def mix(bits):
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


def keys(names):
    def fnv(name):
        key = 0xCBF29CE484222325
        for byte in name.encode():
            key = (key ^ byte) * 0x100000001B3 % 2**64
        return key

    return np.array([fnv(name) for name in names], np.uint64)


def checksums(found):
    """Each row's checksum, by its definition in docs/results.md."""
    series, summary = found["series"], found["summary"]
    steps = found["step"].astype(np.uint64) << np.uint64(32)
    cells = mix(keys(found["metric"])[:, None] + steps + series.view(np.uint32))
    quantities = mix(~keys(found["quantity"]) + summary.view(np.uint64))
    return cells.sum((1, 2), where=~np.isnan(series)) + quantities.sum(1, where=~np.isnan(summary))


def ring(nodes, seed):
    strides = range(1, 2 + seed % 2)
    return [(node, (node + stride) % nodes) for node in range(nodes) for stride in strides]


def saved_edges(found, row):
    start, count = (found[f"saved_networks/edge_{name}"][row] for name in ("start", "count"))
    return [tuple(edge) for edge in found["saved_networks/edges"][start : start + count]]


def assert_right(found, offset=0):
    """Every finished row holds what the toy's rules give. `offset` is the sum of its data."""
    done = found["status"] == DONE
    first = 100 * found["seed"] + found.get("bonus", 0) + offset
    stride = found["rate"] * [FACTORS[rule] for rule in found["rule"]]
    levels = (1 - 2 * found["negate"][:, None]) * (first[:, None] + stride[:, None] * found["step"])
    levels[found["step"] > found["steps"][:, None]] = np.nan
    stored = found["series"][:, list(found["metric"]).index("level")]
    np.testing.assert_array_equal(stored[done], levels[done].astype(np.float32))
    last = found["summary"][:, list(found["quantity"]).index("last")]
    np.testing.assert_array_equal(last[done], levels[np.arange(len(done)), found["steps"]][done])
    np.testing.assert_array_equal(found["checksum"][done], checksums(found)[done])
    for row in np.flatnonzero(done & (found.get("saved_networks/node_count", -1) >= 0)):
        assert saved_edges(found, row) == ring(found["nodes"][row], found["seed"][row])


def write_input(path, edges, **attributes):
    with h5py.File(path, "w") as file:
        file.attrs.update({"coevo_kind": "network", "format_version": 1} | attributes)
        file["edges"] = edges
        file["ids"] = ["a name", "that is ignored"]
    return path


def family(process):
    """A process's id, then those of all its descendants."""
    children = []
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with suppress(OSError):
            children += listing.read_text().split()
    return [process, *(member for child in children for member in family(int(child)))]


def kill(processes):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)


class Lab:
    """A folder with one sweep file, its results, and a log of the runs that were started."""

    def __init__(self, folder):
        self.folder = folder
        self.sweep, self.output, self.log = folder / "s.yaml", folder / "s.h5", folder / "log"
        # Otherwise mpirun waits a second or two after any rank has failed.
        self.environment = {"TOY_LOG": str(self.log), "OMPI_MCA_odls_base_sigkill_timeout": "0"}
        self.program = TOY

    def write(self, **sweep):
        self.sweep.write_text(json.dumps(sweep, ensure_ascii=False))

    def switch(self, edition):
        """Go on with another build: a copy of the toy that differs in its last bytes."""
        self.program = self.folder / edition
        if not self.program.exists():
            shutil.copy(TOY, self.program)
            with self.program.open("ab") as copy:
                copy.write(edition.encode())

    def call(self, *arguments, **options):
        environment = os.environ | self.environment
        return run_coevo(*arguments, program=self.program, env=environment, **options)

    def run(self, *arguments, **options):
        self.log.write_text("")
        return self.call("run", self.sweep, "-o", self.output, *arguments, **options)

    def plan(self, *arguments):
        return json.loads(
            self.call("plan", self.sweep, "-o", self.output, "--json", *arguments).stdout
        )

    def status(self, *arguments, **options):
        return json.loads(self.call("status", self.output, "--json", *arguments, **options).stdout)

    @contextmanager
    def running(self, *arguments, ranks=None, stderr=subprocess.PIPE):
        self.log.write_text("")
        arguments = ("run", self.sweep, "-o", self.output, *arguments)
        words = command_line(*arguments, ranks=ranks, program=self.program)
        environment = os.environ | self.environment
        with subprocess.Popen(words, env=environment, stderr=stderr, text=True) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    kill(family(process.pid))

    def started(self):
        """The runs that the latest command started, in order."""
        lines = (line.split() for line in self.log.read_text().splitlines())
        return [Started(int(a), float(b), c, float(d), int(e)) for a, b, c, d, e in lines]

    def read(self):
        return read(self.output)

    def count(self, status):
        return int((self.read()["status"] == status).sum()) if self.output.exists() else 0

    def assert_complete(self, rows, offset=0):
        found = self.read()
        assert found["status"].tolist() == [DONE] * rows
        assert_right(found, offset)
        return found

    def refusal(self, *arguments, expect=2, **options):
        """The one message with which `run` refuses, having left the file as it was."""
        before = self.output.read_bytes() if self.output.is_file() else None
        errors = self.run(*arguments, expect=expect, **options).stderr
        assert before == (self.output.read_bytes() if self.output.is_file() else None)
        (message,) = [line for line in errors.splitlines() if line.startswith("coevo: ")]
        return message
