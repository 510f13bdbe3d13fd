"""Building and installing outside the checkout, from its last commit."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import xarray

import coevo
from pages import read_blocks
from support import ROOT, make, run_command

pytestmark = pytest.mark.system
FAST = "CFLAGS=-O0"


def call(*words, **options):
    return run_command(*words, **options).stdout


@pytest.fixture(scope="module", params=["tarball", "git"])
def source(request, tmp_path_factory):
    """A built copy of the project."""
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "git":
        call("git", "clone", ROOT.as_uri(), folder / "coevo-clone")
    else:
        make("dist", f"BUILD={folder}")
        call("tar", "xf", *folder.glob("*.tar.gz"), cwd=folder)
    (copy,) = folder.glob("coevo-*/")
    make(FAST, folder=copy)
    return copy


def install_package(source, venv):
    """From a wheel or from the git URL. Its libraries are borrowed, to spare the download."""
    call(sys.executable, "-m", "venv", venv)
    (packages,) = venv.glob("lib/*/site-packages")
    pip = venv / "bin/pip"
    if (source / ".git").exists():
        call(pip, "install", "--no-deps", f"git+{ROOT.as_uri()}#subdirectory=analysis")
    else:
        call(pip, "wheel", "--no-deps", source / "analysis", cwd=venv)
        call(pip, "install", "--no-deps", *venv.glob("*.whl"))
    (packages / "libraries.pth").write_text(str(Path(xarray.__file__).parents[1]))


def test_an_installation_stands_alone(source, tmp_path):
    make("install", f"DESTDIR={tmp_path}/staged here", "PREFIX=/usr", folder=source)
    prefix = (tmp_path / "staged here/usr").rename(tmp_path / "usr")
    install_package(source, tmp_path / "venv")
    environment = os.environ | {"PATH": f"{prefix}/bin:{tmp_path}/venv/bin:/usr/bin:/bin"}
    del environment["COEVO_PROGRAM"]
    options = {"cwd": tmp_path, "env": environment}

    commit = call("git", "rev-parse", "HEAD", cwd=ROOT)[:12]
    assert f"({commit})" in call("coevo", "--version", **options)
    shipped = sorted(prefix.glob("share/coevo/sweeps/*"))
    assert [path.name for path in shipped] == sorted(path.name for path in source.glob("sweeps/*"))
    call("coevo", "run", prefix / "share/coevo/sweeps/quick.yaml", "--seeds=2", "-j2", **options)
    call("coevo", "report", "results/quick.h5", **options)
    assert (tmp_path / "results/quick.html").exists()
    script = "import coevo; coevo.run({'base': {'steps': 2}}, 'own.h5'); print(coevo.__file__)"
    assert str(tmp_path / "venv") in call("python", "-c", script, **options)
    assert (tmp_path / "own.h5").exists()

    manual = run_command("man", "--warnings", "-l", prefix / "share/man/man1/coevo.1")
    assert "--time-limit" in manual.stdout
    assert not manual.stderr
    assert "complete " in (prefix / "share/bash-completion/completions/coevo").read_text()


@pytest.mark.parametrize("source", ["tarball"], indirect=True)
def test_the_manual_adds_a_metric_and_a_recommender(source, tmp_path):
    copy = shutil.copytree(source, tmp_path / "copy")
    for block in read_blocks(ROOT / "docs/extending.md"):
        if block.language == "diff":
            call("git", "apply", "--unidiff-zero", input=block.text, cwd=copy)
        elif block.note.startswith("not run"):
            call("bash", "-ec", block.text, cwd=copy, env=os.environ | {"CFLAGS": "-O0"})
    runs = coevo.table(coevo.open(copy / "results/newest.h5"))
    assert set(runs.recommender) == {"newest"}
    assert runs.recommended_views_share.between(0.1, 1).all()


def test_a_serial_hdf5_is_refused_with_what_to_load(tmp_path):
    # As far as the build can tell, this is a module with a serial HDF5.
    (tmp_path / "hdf5_hl.h").write_text("int H5open(void);")
    found = call("pkg-config", "--libs", "hdf5-openmpi").strip()
    (tmp_path / "hdf5.pc").write_text(
        f"Name: hdf5\nDescription: serial\nVersion: 1\nCflags: -I{tmp_path}\nLibs: {found}\n"
    )
    message = make(f"BUILD={tmp_path}/build", f"PKG_CONFIG_PATH={tmp_path}", expect=2).stderr
    assert "load an HDF5 module that was built with your MPI" in message
    assert "The HDF5 that was found is serial" in message
    assert not list(tmp_path.glob("build/*"))


def test_set_up_installs_only_what_is_missing(tmp_path):
    for name, text in (("apt-get", f'echo "$@" >>{tmp_path}/calls'), ("sudo", 'exec "$@"')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    make("setup", env=environment)
    assert not (tmp_path / "calls").exists()
    message = make("setup", "YAML_LIBS=-labsent", env=environment, expect=2).stderr
    assert (tmp_path / "calls").read_text().endswith("--no-install-recommends libyaml-dev\n")
    assert "libyaml: load it" in message
