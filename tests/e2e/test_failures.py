"""Stops, failed and crashed runs, full disks, second sweeps, and files that are not ours."""

import os
import resource
import signal
import struct
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

from support import command_line, wait_for
from toy import DONE, FAILED, PENDING, assert_right, family, kill, write_input

# The long runs are said to be instant, so that the short ones go first and finish.
SHORT_THEN_ENDLESS = [{"nap": 0.02, "candour": 20}, {"nap": 1000, "candour": 3e-4}]


@pytest.mark.parametrize(
    ("sent", "jobs"),
    [(signal.SIGINT, 1), (signal.SIGTERM, 1), (signal.SIGUSR1, 1), (signal.SIGINT, 2)],
)
def test_a_signal_stops_a_run_in_progress_and_keeps_the_finished(lab, sent, jobs):
    lab.write(seeds=2, points=SHORT_THEN_ENDLESS)
    with lab.running("-j", jobs) as process:
        wait_for(lambda: len(lab.started()) == 2 + jobs)
        process.send_signal(sent)
        process.send_signal(sent)
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == 75
    assert errors.splitlines()[-1].endswith("Run the same command again to go on")
    assert lab.read()["status"].tolist() == [DONE, DONE, PENDING, PENDING]


def test_a_signal_to_any_one_rank_stops_them_all(lab):
    lab.write(seeds=3, base={"nap": 1000})
    for victim in (min, max):
        with lab.running(ranks=3) as process:
            wait_for(lambda: len(lab.started()) == 3)
            os.kill(victim(run.process for run in lab.started()), signal.SIGUSR1)
            assert process.wait(60) == 75


def test_the_time_limit_interrupts_a_run_that_was_underestimated(lab):
    lab.write(base={"nap": 1000, "candour": 0})
    errors = lab.run("--time-limit", "0:01", expect=75, timeout=60).stderr
    assert "stopped" in errors and ("no run ended within" in errors or not lab.started())


def test_no_run_starts_that_cannot_end_in_time(lab):
    lab.write(seeds=2, grid={"nap": [1000, 0]})
    errors = lab.run("--time-limit", "10", expect=75, timeout=60).stderr
    assert "2 runs can never fit in this time limit; the longest needs about 17 min" in errors
    assert [run.nap for run in lab.started()] == [0, 0] and lab.count(DONE) == 2


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [("fail", "the loss is not finite"), ("hoard", "out of memory"), ("spill", "more edges")],
)
def test_a_failed_run_is_recorded_and_the_sweep_goes_on(lab, trouble, cause):
    base = {"trouble": trouble, "troubled_seed": 2}
    lab.write(seeds=4, base=base, experiments={"a": {}, "twin": {}}, save=["network"])
    assert cause in lab.run(expect=1).stderr
    found = lab.read()
    assert found["status"].tolist() == [DONE, DONE, FAILED, DONE] * 2
    assert_right(found)
    assert cause in found["cause"][2] and np.isnan(found["series"][2]).all()
    assert [(it["run"], it["cause"]) for it in lab.status()["failures"]] == [
        (run, found["cause"][2]) for run in (2, 6)
    ]

    lab.environment["TOY_HEALED"] = "1"
    lab.run(expect=1)
    assert not lab.started()
    lab.run("--retry-failed")
    assert len(lab.started()) == 1 and set(lab.assert_complete(8)["cause"]) == {""}


def test_a_run_fails_before_it_takes_more_memory_than_the_job_has(lab):
    lab.write(points=[{"trouble": "swell"}, {"nap": 1}, {"nodes": 10**6}], base={"candour": 1e6})
    lab.environment["SLURM_MEM_PER_NODE"] = "80"
    lab.run(ranks=2, expect=1)
    found = lab.read()
    assert found["status"].tolist() == [FAILED, DONE, FAILED]
    assert "had taken nearly all" in found["cause"][0] and "needs about 1 GB" in found["cause"][2]


@pytest.mark.parametrize(
    ("trouble", "jobs", "cause"),
    [("segfault", 2, "Segmentation"), ("abort", 1, "Abort"), ("recurse", 1, "Segmentation")],
)
def test_a_crash_is_blamed_on_its_own_run_alone(lab, trouble, jobs, cause):
    lab.write(seeds=4, base={"trouble": trouble, "troubled_seed": 1, "nap": 0.05})
    assert lab.run("-j", jobs, expect=None).returncode not in (0, 2, 75)
    assert [it["run"] for it in lab.status()["failures"]] == [1]
    assert f"crashed its process: {cause}" in lab.run(expect=1).stderr
    assert lab.read()["status"].tolist() == [DONE, FAILED, DONE, DONE]
    assert sorted(path.name for path in lab.folder.glob("s.h5*")) == ["s.h5", "s.h5.lock"]


def test_a_configuration_that_crashed_waits_for_the_others(lab):
    lab.write(seeds=5, points=[{"trouble": "abort", "candour": 1e6}, {"rate": 7, "nap": 0.02}])
    for _ in range(2):
        lab.run(expect=-signal.SIGABRT)
    assert [run.rate for run in lab.started()] == [7] * 5 + [0.5]
    assert lab.count(DONE) > 0


def test_a_fatal_signal_from_outside_blames_no_run(lab):
    lab.write(base={"nap": 1000})
    with lab.running() as process:
        wait_for(lab.started)
        simulating = max(int(it.name) for it in Path(f"/proc/{process.pid}/task").iterdir())
        os.kill(simulating, signal.SIGABRT)
        assert process.wait(60) == -signal.SIGABRT
    assert lab.status()["failed"] == 0


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_build_that_cannot_be_written_loses_nothing(lab):
    lab.write(seeds=2, base={"steps": 1000})
    lab.run()
    message = lab.refusal("--seeds", 2000, expect=1, preexec_fn=limit_files(8 << 20))
    assert "cannot write" in message and "File too large" in message
    assert not list(lab.folder.glob("*.tmp"))


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_write_that_fails_in_mid_sweep_loses_nothing(lab, ranks):
    lab.write(seeds=30, base={"nap": 0.05, "candour": 10}, save=["network"])
    with lab.running(ranks=ranks) as process:
        wait_for(lambda: lab.count(DONE) > 0 and len(lab.started()) > 1)
        resource.prlimit(
            max(run.process for run in lab.started()), resource.RLIMIT_FSIZE, (999, 999)
        )
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == 1 and errors.count("coevo: cannot write") == 1
    assert 0 < lab.count(DONE) < 30
    assert_right(lab.read())
    lab.run("-j", 5)
    lab.assert_complete(30)


@pytest.mark.system
def test_a_disk_that_fills_up_loses_nothing(lab):
    """The saved networks outgrow a small file system, which only this test can see."""
    private = ["unshare", "--user", "--map-root-user", "--mount"]
    disk = lab.folder / "disk"
    disk.mkdir()
    if subprocess.run([*private, "mount", "-t", "tmpfs", "none", disk]).returncode != 0:
        pytest.skip("this user may not mount a private file system")
    lab.write(seeds=40, base={"nodes": 20_000, "candour": 1e6}, save=["network"])
    script = 'd=$1; shift; mount -t tmpfs -o size=3m none "$d"; "$@"; s=$?; '
    script += 'cp "$d/s.h5" "$d/.."; exit $s'
    words = command_line("run", lab.sweep, "-o", disk / "s.h5", program=lab.program)
    done = subprocess.run([*private, "sh", "-c", script, "sh", disk, *words], capture_output=True)
    assert done.returncode == 1 and b"No space left on device" in done.stderr
    assert 0 < lab.status("--verify")["done"] < 40
    lab.run()
    lab.assert_complete(40)


def test_what_cannot_fit_is_refused_before_any_work(lab):
    lab.write(seeds=2_000_000, base={"steps": 10**8})
    assert "would not fit on its disk: it needs 1.6 PB" in lab.refusal()
    lab.write(base={"steps": 2 * 10**8})
    assert "one run's series would take 1.6 GB" in lab.refusal()
    lab.write(base={"nodes": 10**8}, save=["network"])
    assert "one run's saved network would take 2.4 GB" in lab.refusal()


def test_a_second_sweep_is_refused_until_the_first_is_gone(lab):
    lab.write(base={"nap": 1000})
    with lab.running() as process:
        wait_for(lab.started)
        assert f"another sweep is writing {lab.output} (process {process.pid}" in lab.refusal(
            expect=1
        )
        assert lab.status()["running"]
        kill(family(process.pid))
    assert not lab.status()["running"]
    lab.run("--set", "nap=0")
    lab.assert_complete(1)


def test_a_heartbeat_from_another_host_is_respected_while_it_is_fresh(lab):
    def beat(age):
        record = struct.pack("72s24sqqq", b"elsewhere", b"77", 0, 123, int(time.time()) - age)
        (lab.folder / "s.h5.lock").write_bytes(record)

    lab.write()
    beat(age=1)
    assert "process 123 on elsewhere, Slurm job 77" in lab.refusal(expect=1)
    lab.environment |= {"SLURM_JOB_ID": "77"}
    lab.refusal(expect=1)
    beat(age=100)
    lab.run()
    beat(age=1)
    assert lab.status()["running"]
    lab.environment |= {"SLURM_RESTART_COUNT": "1"}
    lab.run()


@pytest.mark.parametrize(
    ("dataset", "place"),
    [("series", (1, 0, 2)), ("summary", (1, 0)), ("saved_networks/edges", (5, 1))],
)
def test_a_damaged_run_is_found_and_computed_again(lab, dataset, place):
    lab.write(seeds=3, save=["network"])
    lab.run()
    with h5py.File(lab.output, "r+") as file:
        file[dataset][place] += 1
    assert [it["run"] for it in lab.status("--verify", expect=1)["damaged"]] == [1]
    lab.run()
    assert [run.seed for run in lab.started()] == [1]
    lab.assert_complete(3)


def edit(change):
    def spoil(path):
        with h5py.File(path, "r+") as file:
            change(file)

    return spoil


SPOILERS = {
    "is empty": lambda path: os.truncate(path, 0),
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "not an HDF5 file": lambda path: path.write_text("a,b\n1,2\n"),
    "not a results file written by coevo": lambda path: h5py.File(path, "w").close(),
    "is a network file": lambda path: write_input(path, [1]),
    "in format 2": edit(lambda file: file.attrs.modify("format_version", 2)),
    "`checksum` is missing": edit(lambda file: file.pop("checksum")),
    "`config` is missing or not as": edit(lambda file: file["config"].__setitem__(0, 7)),
}


@pytest.mark.parametrize("cause", SPOILERS)
def test_a_file_that_is_not_ours_is_never_overwritten(lab, cause):
    lab.write()
    lab.run()
    SPOILERS[cause](lab.output)
    assert cause in lab.refusal("--drop-stale", "--recompute")
    assert cause in lab.call("status", lab.output, expect=2).stderr


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: write_input(path, [1], coevo_kind="papers"), "is a papers file"),
        (lambda path: write_input(path, [2**31]), "does not fit in 32 bits"),
        (lambda path: write_input(path, ["text"]), "has no edges"),
    ],
)
def test_an_unfit_input_is_refused(lab, make, cause):
    make(lab.folder / "a.h5")
    lab.write(base={"data": "a.h5"})
    assert cause in lab.refusal()
