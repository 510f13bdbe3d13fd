"""Where the tests and benchmarks find the program, and how they start it."""

import os
import subprocess
import time
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("COEVO_BUILD", "build")
PROGRAM = BUILD / "coevo"
SHARED_DATA = Path(os.environ.get("COEVO_DATA", ROOT.parent / "shared" / "data"))

# Every process that a test starts inherits these, which keep MPI on this machine's loopback.
os.environ.update(
    COEVO_PROGRAM=str(PROGRAM),
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_hwloc_base_binding_policy="none",
    OMPI_MCA_oob_tcp_if_include="lo",
    OMPI_MCA_btl_tcp_if_include="lo",
    OMPI_MCA_btl="self,vader",
    OMPI_MCA_pml="ob1",
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
)


def command_line(*arguments, ranks=None, program=PROGRAM):
    """The words that start the program, under mpirun if `ranks` is given."""
    launcher = ["mpirun", "-n", str(ranks)] if ranks else []
    return [*launcher, str(program), *map(str, arguments)]


def run_command(*words, expect=0, timeout=3600, **options):
    """Run a command to its end, and assert its exit status unless `expect` is None."""
    words = list(map(str, words))
    done = subprocess.run(words, capture_output=True, text=True, timeout=timeout, **options)
    printed = done.stdout[-3000:] + done.stderr
    assert expect in (None, done.returncode), f"exit status {done.returncode}:\n{printed}"
    return done


def run_coevo(*arguments, ranks=None, program=PROGRAM, timeout=600, **options):
    """The same for the program."""
    words = command_line(*arguments, ranks=ranks, program=program)
    return run_command(*words, timeout=timeout, **options)


def make(*arguments, folder=ROOT, before=(), **options):
    """The same for a make of its own. `before` is a command through which to start it."""
    words = ["env", "-u", "MAKEFLAGS", "make", "-j2", "-C", folder]
    return run_command(*before, *words, *arguments, **options)


def wait_for(condition, seconds=120, pause=0.05):
    """The first true value of `condition()`. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return value


def read_checksums(path):
    """Each run's checksum, from a results file that must be complete."""
    with h5py.File(path) as file:
        assert (file["status"][:] == 1).all()
        return file["checksum"][:].tolist()
