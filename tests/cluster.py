"""A real Slurm with two pretend nodes, in a network that has nothing but loopback."""

import os
import socket
import subprocess
from contextlib import contextmanager

from support import run_command, wait_for

# Every process in these namespaces ends with the first. The second address is there because
# getaddrinfo, as Slurm calls it, fails on a machine that has only 127.0.0.1.
ISOLATED = [
    *("unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-ec"),
    'ip link set lo up; ip address add 127.0.0.2/8 dev lo; exec "$@"',
    "sh",
]

SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket,cred_expire=5
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=10
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/%n/pid
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/%n
NodeName={host} NodeHostname=localhost NodeAddr=127.0.0.1 Port=6820 CPUs=1 RealMemory=4000
NodeName=second NodeHostname=localhost NodeAddr=127.0.0.1 Port=6821 CPUs=1 RealMemory=4000
PartitionName=all Nodes=ALL Default=YES State=UP
"""

# The shell lives until its input closes, so the daemons cannot outlive the tests.
DAEMONS = """
munged --foreground --force --key-file=munge.key --socket="$PWD/munge.socket" \
    --pid-file=munge.pid --seed-file=munge.seed --origin=127.0.0.1 &
until [ -S munge.socket ]; do sleep 0.1; done
slurmctld -D & slurmd -D -N "$1" & slurmd -D -N second &
read -r
"""


class Cluster:
    def __init__(self, folder, process):
        self.enter = ["nsenter", f"--net=/proc/{process}/ns/net", "env"]
        self.enter.append(f"SLURM_CONF={folder}/slurm.conf")

    def run(self, *words, **options):
        return run_command(*self.enter, *words, timeout=120, **options)

    def show(self, job, field):
        words = ["squeue", "--noheader", "--states=all", f"--jobs={job}", f"--Format={field}"]
        return self.run(*words).stdout.strip()

    def wait_for_end(self, job):
        """The job's last state."""

        def ended():
            state = self.show(job, "State")
            return state in ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT") and state

        return wait_for(ended, seconds=400, pause=0.3)


@contextmanager
def start_cluster(folder):
    # One node bears this machine's name, as the first node of a real job does.
    host = socket.gethostname().split(".")[0]
    for name in ("state", host, "second"):
        (folder / name).mkdir()
    (folder / "slurm.conf").write_text(SETTINGS.format(folder=folder, host=host))
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    with (
        (folder / "daemons.log").open("w") as log,
        subprocess.Popen(
            [*ISOLATED, "bash", "-c", DAEMONS, "bash", host],
            cwd=folder,
            env=os.environ | {"SLURM_CONF": str(folder / "slurm.conf")},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
        ) as daemons,
    ):
        wait_for(lambda: (folder / "controller.pid").exists() or daemons.poll() is not None)
        assert daemons.poll() is None, (folder / "daemons.log").read_text()
        cluster = Cluster(folder, daemons.pid)
        wait_for(lambda: cluster.run("sinfo", "-ho", "%D %t", expect=None).stdout == "2 idle\n")
        yield cluster
