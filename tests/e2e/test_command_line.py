"""Options, help, the generated manuals, the hand-off to Python and the job script's text."""

import json
import os
import shutil
import subprocess

import pytest

from support import PROGRAM, ROOT, run_coevo, run_command

QUICK = ROOT / "sweeps/quick.yaml"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rnu"], "unknown command 'rnu'; did you mean 'run'?"),
        (["--verison"], "did you mean '--version'?"),
        (["run"], "too few arguments"),
        (["plan", "a", "b"], "unexpected argument 'b'"),
        (["plan", "a", "--sedes=3"], "unknown option '--sedes'; did you mean '--seeds'?"),
        (["plan", "a", "-x"], "unknown option '-x'"),
        (["plan", "a", "-o"], "--output needs a value"),
        (["plan", "a", "--json=1"], "--json takes no value"),
        (["plan", "absent.yaml"], "cannot read the sweep file absent.yaml: No such file"),
        (["plan", ROOT], "Is a directory"),
        (["run", QUICK, "-j", "many"], "--jobs must be a whole number, not 'many'"),
        (["run", QUICK, "--time-limit=1h"], "not a time in Slurm's notation"),
        (["params", "platfrom"], "did you mean 'platform'?"),
        (["submit", QUICK, QUICK], "a job runs one sweep"),
        (["submit", QUICK, "--", "--array=1-4"], "not a job array"),
        (["submit", QUICK, "--set", "tau=7"], "tau must be in the range"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(words, message, tmp_path):
    done = run_coevo(*words, expect=2, cwd=tmp_path)
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
    assert not done.stdout
    assert not list(tmp_path.iterdir())


def test_a_mistake_is_told_once_by_many_ranks():
    assert run_coevo("run", "--sedes", ranks=3, expect=2).stderr.count("unknown option") == 1


def test_help_and_version():
    assert run_coevo("--version").stdout.startswith("coevo 0.")
    assert "  submit " in run_coevo("--help").stdout
    text = run_coevo("run", "--help").stdout
    assert text == run_coevo("help", "run").stdout
    assert "-o, --output RESULTS.h5" in text
    assert max(map(len, text.splitlines())) <= 80


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([PROGRAM, "params"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "cannot write the output" in done.stderr


def test_tables_list_what_their_json_does():
    parameters = json.loads(run_coevo("params", "--json").stdout)
    metrics = json.loads(run_coevo("metrics", "--json").stdout)["metrics"]
    for command, rows in (("params", parameters), ("metrics", metrics)):
        lines = run_coevo(command).stdout.splitlines()[1 : len(rows) + 1]
        assert [line.split()[0] for line in lines] == [row["name"] for row in rows]
    users = next(row for row in parameters if row["name"] == "n_users")
    assert (users["type"], users["default"], users["minimum"]) == ("integer", 100, 2)


def test_the_reference_page_is_current():
    page = (ROOT / "docs/reference.md").read_text()
    assert page == run_coevo("manual", "--markdown").stdout, "run `make reference`"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("su", "submit"),
        ("run --ti", "--time-limit"),
        ("plan --set n_us", "n_users="),
        ("params pl", "platform"),
    ],
)
def test_bash_completes(typed, offered):
    script = run_coevo("completion").stdout
    script += f"COMP_WORDS=(coevo {typed}) COMP_CWORD={len(typed.split())}"
    script += '; _coevo; echo "${COMPREPLY[@]}"'
    assert run_command("bash", "-c", script).stdout.split() == [offered]


def write_program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.mark.parametrize("folder", ["own", "own/venv/bin", "path"])
def test_python_commands_are_handed_on(folder, tmp_path):
    (tmp_path / "own").mkdir()
    program = shutil.copy(PROGRAM, tmp_path / "own")
    options = {"program": program, "env": os.environ | {"PATH": str(tmp_path / "path")}}
    assert "pip install" in run_coevo("report", "a.h5", expect=1, **options).stderr
    write_program(tmp_path / folder / "coevo-report", 'printf "%s|" "$COEVO_PROGRAM" "$@"; exit 75')
    assert (
        run_coevo("report", "a b", "--help", expect=75, **options).stdout
        == f"{program}|a b|--help|"
    )


def test_any_path_stays_text_in_the_job_script(tmp_path):
    name = "-a b'\"$(touch oops)`touch oops`\\%j\r\n#SBATCH --hold.yaml"
    shutil.copy(QUICK, tmp_path / name)
    words = ["submit", "--print", "--seeds=2", "--set=tau=0.4", "--retry-failed", "--", f"./{name}"]
    script = run_coevo(*words, cwd=tmp_path).stdout
    settings = script[: script.index("\ncd -- ")]
    show = 'printf "%s\\0" "$sweep" "$results" "${options[@]}" "${first_options[@]}"'
    shown = subprocess.check_output(["bash", "-c", f"{settings}\n{show}"], cwd=tmp_path).decode()
    assert shown.split("\0")[:-1] == [
        f"./{name}",
        f"results/{name.removesuffix('.yaml')}.h5",
        "--set=tau=0.4",
        "--seeds=2",
        "--retry-failed",
    ]
    assert "\n#SBATCH --hold" not in script
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_refused_submission_leaves_no_snapshot(tmp_path):
    write_program(tmp_path / "bin/sbatch", 'grep -c SBATCH; echo "$@"; exit 1')
    environment = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    done = run_coevo("submit", QUICK, "--", "-A", "my lab", expect=1, cwd=tmp_path, env=environment)
    assert done.stdout == "7\n-A my lab\n"
    assert not list((tmp_path / "results").iterdir())
