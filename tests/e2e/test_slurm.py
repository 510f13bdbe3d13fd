"""`coevo submit` under a real Slurm."""

import json
import re

import pytest

from cluster import start_cluster
from support import BUILD, PROGRAM, ROOT, read_checksums, run_coevo, wait_for

pytestmark = pytest.mark.system
ROUNDS = BUILD / "tests/tools/rounds"


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("slurm")) as cluster:
        yield cluster


class Job:
    """A sweep submitted to both nodes, from a folder whose name a shell would misread."""

    def __init__(self, slurm, tmp_path, text, *options, sbatch=(), program=ROUNDS):
        self.slurm, self.program = slurm, program
        self.folder = tmp_path / 'it\'s a "$(touch oops)" `folder`'
        self.folder.mkdir()
        self.sweep = self.folder / "my $HOME 'sweep'.yaml"
        self.sweep.write_text(text)
        self.results = self.folder / "results" / f"{self.sweep.stem}.h5"
        self.local = tmp_path / "local.h5"
        run_coevo("run", self.sweep, "-o", self.local, program=program)
        words = [program, "submit", self.sweep.name, *options, "--", "--parsable", "-n2", *sbatch]
        # The nodes share one machine's memory, so they talk as real ones do, through sockets.
        self.id = int(slurm.run("OMPI_MCA_btl=self,tcp", *words, cwd=self.folder).stdout)

    def log(self):
        path = self.folder / f"slurm-{self.id}.out"
        return path.read_text() if path.exists() else ""

    def done(self):
        shown = run_coevo("status", self.results, "--json", program=self.program, expect=None)
        return json.loads(shown.stdout)["done"] if shown.stdout else 0

    def warn(self):
        self.slurm.run("scancel", "--batch", "--signal=USR1", self.id)

    def assert_ends(self, state, restarts):
        assert self.slurm.wait_for_end(self.id) == state, self.log()
        assert int(self.slurm.show(self.id, "RestartCnt")) == restarts, self.log()


def test_a_warned_job_requeues_itself_and_completes_the_sweep_as_it_was(slurm, tmp_path):
    # Slurm's own warning is due at once, and comes at its next look at the time limits.
    sbatch = ["--time=10", "--signal=B:USR1@600", "--hold"]
    job = Job(slurm, tmp_path, "seeds: 3\ngrid: {round: [0, 1]}", sbatch=sbatch)
    job.sweep.write_text("edited: while the job waits")
    slurm.run("scontrol", "release", job.id)
    job.assert_ends("COMPLETED", restarts=1)
    assert "stopped (User defined signal 1) with 3 of 6 runs done" in job.log()
    assert read_checksums(job.results) == read_checksums(job.local)
    assert {path.suffix for path in job.results.parent.iterdir()} == {".h5", ".lock"}
    assert not list(tmp_path.rglob("oops"))


def test_the_warning_reaches_ranks_under_mpirun(slurm, tmp_path):
    job = Job(slurm, tmp_path, "seeds: 3\ngrid: {round: [0, 1]}", "--launcher=mpirun")
    wait_for(lambda: job.done() == 3)
    job.warn()
    job.assert_ends("COMPLETED", restarts=1)
    assert read_checksums(job.results) == read_checksums(job.local)


def test_the_platform_on_two_nodes_equals_a_local_sweep(slurm, tmp_path):
    text = (ROOT / "sweeps/quick.yaml").read_text()
    job = Job(slurm, tmp_path, text, sbatch=["--mem=1G"], program=PROGRAM)
    job.assert_ends("COMPLETED", restarts=0)
    assert "on 2 ranks" in job.log()
    assert slurm.show(job.id, "NumNodes") == "2"
    assert read_checksums(job.results) == read_checksums(job.local)


def test_a_cancelled_job_stays_cancelled(slurm, tmp_path):
    job = Job(slurm, tmp_path, "seeds: 3\ngrid: {round: [0, 1]}")
    wait_for(lambda: job.done() == 3)
    slurm.run("scancel", job.id)
    job.assert_ends("CANCELLED", restarts=0)
    assert "it was cancelled or pre-empted; runs pending: 3" in job.log()


def test_the_deadline_comes_from_slurm_and_two_idle_rounds_end_the_job(slurm, tmp_path):
    # A signal that is ignored stands for a warning that never comes, and --time-min lets Slurm
    # grant only the minute that the partition allows.
    slurm.run("scontrol", "update", "PartitionName=all", "MaxTime=1")
    try:
        sbatch = ["--time=600", "--time-min=1", "--signal=B:URG@1"]
        job = Job(slurm, tmp_path, "base: {round: 9}", sbatch=sbatch)
        wait_for(lambda: "stopped (no run ended within the time limit)" in job.log())
        wait_for(lambda: len(re.findall("to do", job.log())) == 2)
        job.warn()
        job.assert_ends("FAILED", restarts=1)
    finally:
        slurm.run("scontrol", "update", "PartitionName=all", "MaxTime=UNLIMITED")
    assert "two rounds finished no run" in job.log()


def test_a_launcher_that_starts_lone_processes_is_refused(slurm, tmp_path):
    # Open MPI 4 would notice Slurm by this variable and abort. Other MPIs go on alone.
    launcher = "--launcher=srun --mpi=none env -u SLURM_NODELIST"
    job = Job(slurm, tmp_path, "seeds: 2", launcher)
    job.assert_ends("FAILED", restarts=0)
    assert job.log().count("did not join into one MPI world") == 1
    assert not job.results.exists()


@pytest.mark.long
def test_a_job_that_overruns_its_time_limit_still_requeues(slurm, tmp_path):
    launcher = tmp_path / "deaf"
    launcher.write_text(
        'trap "" USR1; [ "$SLURM_RESTART_COUNT" ] && exec srun --mpi=pmix "$@"; sleep 999'
    )
    job = Job(
        slurm,
        tmp_path,
        "seeds: 2",
        f"--launcher=sh {launcher}",
        sbatch=["--time=1", "--signal=B:URG@1"],
    )
    job.assert_ends("COMPLETED", restarts=1)
    assert "DUE TO TIME LIMIT" in job.log()
