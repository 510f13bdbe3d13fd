"""Other compilers, MPIs and CPUs. Each builds the whole project afresh."""

import os
import shutil
import sys

import pytest

from cluster import ISOLATED
from support import ROOT, make, run_command

pytestmark = pytest.mark.long


def need(program, packages):
    return shutil.which(program) or pytest.skip(f"needs {packages}")


def build_and_test(build, *variables, before=()):
    """The unit tests, and the end-to-end tests of `make test`, with no network but loopback."""
    make(f"BUILD={build}", *variables, "tools", "test-unit", before=before)
    tests = [sys.executable, "-m", "pytest", "-q", "tests/e2e", "-m", "not long and not system"]
    run_command(*ISOLATED, *before, "env", f"COEVO_BUILD={build}", *tests, cwd=ROOT)


def linked(build):
    return run_command("ldd", build / "coevo").stdout


def test_clang(tmp_path):
    build_and_test(tmp_path, f"CC={need('clang', 'clang')}")


def test_mpich(tmp_path):
    wrapper = need("mpicc.mpich", "mpich libmpich-dev libhdf5-mpich-dev")
    for name, program in (("mpirun", "mpirun.mpich"), ("hydra_pmi_proxy", "hydra_pmi_proxy")):
        (tmp_path / name).symlink_to(shutil.which(program))
    build_and_test(
        tmp_path, f"CC={wrapper}", before=["env", f"PATH={tmp_path}:{os.environ['PATH']}"]
    )
    assert "libmpich" in linked(tmp_path)
    assert "libmpi.so" not in linked(tmp_path)


def test_conda(tmp_path):
    conda, prefix = need("micromamba", "micromamba"), tmp_path / "conda"
    run_command(conda, "create", "-y", "-p", prefix, "-f", ROOT / "environment.yml")
    run_command(conda, "install", "-y", "-p", prefix, "-c", "conda-forge", "check", "igraph")
    (prefix / "include/Random123").symlink_to("/usr/include/Random123")  # it is only headers
    build_and_test(tmp_path, before=[conda, "run", "-p", prefix])
    for library in ("libmpi.so", "libhdf5.so", "libopenblas.so"):
        assert f"{prefix}/lib/{library}" in linked(tmp_path)


def unpack_for_arm(root, *packages):
    """Debian's Arm libraries, in a folder, with the system's own package lists left alone."""
    for name in ("lists/partial", "archives/partial"):
        (root / name).mkdir(parents=True)
    settings = ["APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::State={root}"]
    settings += [f"Dir::Cache={root}", "Dir::State::status=/dev/null"]
    apt = [word for setting in settings for word in ("-o", setting)]
    run_command("apt-get", *apt, "update")
    run_command(
        "apt-get", *apt, "install", "-y", "--download-only", "--no-install-recommends", *packages
    )
    for archive in root.glob("archives/*.deb"):
        run_command("dpkg-deb", "--extract", archive, root)
    for link in root.glob("usr/lib/*/*.so"):
        if link.is_symlink() and (target := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(f"{root}{target}")


def test_the_kernels_on_arm(tmp_path):
    compiler = need("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross")
    emulator, root = need("qemu-aarch64", "qemu-user"), tmp_path / "root"
    unpack_for_arm(root, "check", "libigraph-dev", "librandom123-dev", "libopenblas-pthread-dev")
    folder = root / "usr/lib/aarch64-linux-gnu"
    folders = f"{folder}/openblas-pthread:{folder}:{root}/lib/aarch64-linux-gnu"

    # The kernels need no MPI, HDF5 or YAML, so the parts that do are left out.
    (tmp_path / "found.mk").write_text(
        f"FOUND_CFLAGS := -I{root}/usr/include/aarch64-linux-gnu/openblas-pthread\n"
        f"FOUND_LIBS := -L{folder}/openblas-pthread -lopenblas -Wl,-rpath-link,{folders}\n"
        "MACHINE := aarch64\n"
    )
    parts = ("base", "graph", "learn", "model", "platform", "recognition", "recommend")
    sources = " ".join(f"src/{part}/*.c" for part in parts)
    tests = [
        tmp_path / "tests/unit" / path.stem
        for path in ROOT.glob("tests/unit/test_*.c")
        if "coevo_isa_use" in path.read_text()
    ]
    assert tests
    make(
        f"BUILD={tmp_path}",
        f"CC={compiler}",
        f"SOURCES=$(filter-out %.simd.c,$(wildcard {sources}))",
        f"ORACLE_FLAGS=-isystem {root}/usr/include/igraph -idirafter {root}/usr/include",
        f"ORACLE_LIBRARIES=--sysroot={root} -L{folder} -lcheck_pic -lsubunit -ligraph -lm",
        *tests,
    )
    for test in tests:
        words = ["-L", root, "-E", f"LD_LIBRARY_PATH={folders}", test]
        run_command(emulator, *words, cwd=ROOT)
