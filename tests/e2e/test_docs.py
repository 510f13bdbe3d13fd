"""Follows each page of the manual from top to bottom, as its reader would."""

import gzip
import os
import re
import shutil
import sys
from functools import cache

import networkx as nx
import pytest

from pages import PAGES, read_blocks
from support import BUILD, PROGRAM, ROOT, make, run_coevo, run_command

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
SHELLS = ("sh", "bash")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """An installation, and the results that the README's first command makes."""
    folder = tmp_path_factory.mktemp("prepared")
    make("install", f"PREFIX={folder}", f"BUILD={BUILD.relative_to(ROOT)}")
    run_coevo("run", ROOT / "sweeps/paper18.yaml", "-j2", cwd=folder)
    return folder


def write_readers_own_files(folder):
    names = ["ann", "bob@elsewhere.example", *(f"user{number}@example.org" for number in range(58))]
    ties = nx.powerlaw_cluster_graph(len(names), 3, 0.5, seed=0).edges
    rows = (f"{names[max(tie)]},{names[min(tie)]}\n" for tie in ties)
    (folder / "follows.csv").write_text("follower,followee\n" + "".join(rows))
    papers = "id\tyear\tauthors\n1\t2020\tAnn;Bob\n2\t2021\tBob;Cy\n"
    (folder / "papers.tsv.gz").write_bytes(gzip.compress(papers.encode()))


def is_for_this_program(sweep):
    """Whether it is neither a study nor a sweep of the reader's own model."""
    return not re.search("^(fit:|vary:|model: voter)", sweep, re.MULTILINE)


@pytest.mark.system
@each_page
def test_what_a_page_shows_works(page, prepared, tmp_path):
    write_readers_own_files(tmp_path)
    shutil.copytree(ROOT / "sweeps", tmp_path / "sweeps")
    shutil.copytree(prepared / "results", tmp_path / "results")
    (tmp_path / "build").symlink_to(BUILD)
    paths = {
        "PATH": f"{BUILD}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prepared}/lib/pkgconfig",
    }
    options = {"cwd": tmp_path, "env": os.environ | paths | {"MPLBACKEND": "agg"}}

    # One Python program follows the page, so that names persist from block to block.
    steps = ["import pathlib, subprocess"]
    for block in read_blocks(page):
        name = block.file or "example.yaml"
        if block.file or block.language == "yaml":
            steps.append(f"pathlib.Path({name!r}).write_text({block.text!r})")
        if block.note.startswith("not run"):
            continue
        if block.language == "python":
            steps.append(f"exec({block.text!r})")
        elif block.language in SHELLS:
            steps.append(f"subprocess.check_call({['bash', '-ec', block.text]!r})")
        elif block.language == "yaml" and is_for_this_program(block.text):
            steps.append(f"subprocess.check_call({[str(PROGRAM), 'plan', name]!r})")
    run_command(sys.executable, "-c", "\n".join(steps), **options)


@cache
def help_for(*command):
    return run_coevo(*command, "--help").stdout


@pytest.mark.system
@each_page
def test_commands_that_are_not_run_exist_with_their_options(page):
    for block in read_blocks(page):
        if block.language not in SHELLS or not block.note.startswith("not run"):
            continue
        for line in re.findall(
            r"(?:^|[ /])coevo ([a-z][^#|\n]*)", block.text.replace("\\\n", ""), re.M
        ):
            words = line.split(" -- ")[0].split()
            text = help_for(*words[: 2 if words[0] == "import" else 1])
            for option in (word.split("=")[0] for word in words if word.startswith("--")):
                assert re.search(rf"{option}\b(?!-)", text), line


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
