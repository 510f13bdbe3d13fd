"""`coevo report` on files whose contents are known, and its page in a browser."""

import base64
import csv
import html
import io
import json
import re
import subprocess
import sys
import types

import numpy as np
import pandas as pd
import pytest

from coevo.report.cli import main
from coevo.report.content import Section
from synthetic import factorial, write_results

SCRIPT = "<script>document.title='broken'</script>"
FORMULA = "=1+1"
CAUSE = "<img src=x onerror=alert(1)> ran out"


def report(path, *options):
    assert main([str(path), *map(str, options)]) == 0
    return path.with_suffix(".html").read_text(encoding="utf-8")


def words(page):
    return html.unescape(re.sub(r"<[^>]*>", " ", page))


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A page about a file with markup and formulas for names, a failure, and a known effect."""
    design = pd.concat(
        [
            factorial(6, SCRIPT, rule=["none", FORMULA], dose=[1, 2]),
            factorial(2, FORMULA, rule=["none"], dose=[3]),
        ],
        ignore_index=True,
    )
    noise = np.random.default_rng(0).normal(0, 1e-4, (2, len(design), 4))
    raised = np.where(design.rule == FORMULA, 1.5, 1)[:, None]
    series = {"height": raised + noise[0], "depth": 1 + noise[1]}
    path = tmp_path_factory.mktemp("report") / "awkward.h5"
    write_results(path, design, series, status=[0] + [1] * 24 + [2], cause=CAUSE)
    report(path, "--table", path.with_suffix(".csv"))
    return path.with_suffix(".html")


def test_the_page_says_what_changed_and_what_is_missing(awkward):
    text = words(awkward.read_text(encoding="utf-8"))
    assert "24 of 26 runs are done; 1 pending and 1 failed" in text
    assert "rule: =1+1, none; dose: 1, 2" in text
    assert re.search(
        r"rule none → =1\+1 \(5 matched .*dose.*: height \+50.0%. Not clear: depth", text
    )
    assert re.search(r"dose 1 → 2 \(.*\): no clear change", text)
    assert CAUSE in text


def test_names_stay_text_in_the_page_and_its_spreadsheets(awkward):
    page = awkward.read_text(encoding="utf-8")
    assert "<script" not in page and "<img src=x" not in page and SCRIPT in words(page)
    sheets = [base64.b64decode(each) for each in re.findall(r'data:text/csv;base64,([^"]*)', page)]
    sheets.append(awkward.with_suffix(".csv").read_bytes())
    for sheet in sheets:
        cells = {cell for row in csv.reader(io.StringIO(sheet.decode("utf-8-sig"))) for cell in row}
        assert FORMULA not in cells
    assert sum(f"'{FORMULA}".encode() in sheet for sheet in sheets) >= 4


def test_a_sample_without_time_series_gets_trends_and_its_models_section(
    tmp_path, random, monkeypatch
):
    own = types.SimpleNamespace(sections=lambda ds: [Section("Own", [f"{ds.sizes['run']} seen"])])
    monkeypatch.setitem(sys.modules, "coevo.synthetic.report", own)
    design = factorial(1, a=random.random(20)).assign(b=random.random(20))
    text = words(report(write_results(tmp_path / "r.h5", design, summary={"y": -design.a})))
    assert text.index("20 seen") < text.index("One seed gives no interval")
    assert re.search(r"y\s+a\s+1\s+−1\s", text)


def test_experiments_that_differ_only_from_each_other_are_compared(tmp_path):
    design = pd.concat([factorial(3, "old", size=[1]), factorial(3, "new", size=[2])])
    summary = {"y": design["size"] * (1 + design.seed / 100), "unset": np.full(6, np.nan)}
    text = words(report(write_results(tmp_path / "r.h5", design, summary=summary)))
    assert "Between experiments" in text and "size 1 → 2 (3 matched seeds): y +100.0%." in text


def test_levels_are_averaged_over_time_only_if_they_met_the_same_settings(tmp_path):
    design = pd.concat(
        [
            factorial(2, arm=[1, 2], dose=range(6), rule=["old"]),
            factorial(2, arm=[1, 2], dose=[0], rule=["new"]),
        ]
    )
    page = report(write_results(tmp_path / "r.h5", design, {"y": np.ones((len(design), 3))}))
    assert re.findall("<figcaption>Means over time, (.*)<", page) == [
        "averaged over dose and rule."
    ]


def test_a_sweep_that_has_only_begun_gets_a_page(tmp_path):
    series = {"y": np.zeros((2, 3))}
    path = write_results(tmp_path / "r.h5", factorial(2, a=[1]), series, status=0)
    assert "0 of 2 runs are done" in words(report(path))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.h5"], "absent.h5: No such file"),
        (["awkward.html", "-o", "x.html"], "not a whole HDF5 file"),
        (["awkward.h5", "--metrics", "depth, hight"], "did you mean 'height'"),
        (["awkward.h5", "-o", "awkward.h5"], "a name of its own"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(
    awkward, capsys, monkeypatch, arguments, message
):
    monkeypatch.chdir(awkward.parent)
    before = {each: each.read_bytes() for each in awkward.parent.iterdir()}
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("coevo report: ") and message in line
    assert {each: each.read_bytes() for each in awkward.parent.iterdir()} == before


# The page runs no script, so a frame around it takes the measurements.
PROBE = """<meta charset="utf-8"><pre id="facts"></pre>
<iframe width="{width}" height="800" src="{page}" onload="
const page = this.contentDocument;
page.querySelectorAll('details').forEach(each => each.open = true);
facts.textContent = JSON.stringify({{
  title: page.title,
  headings: [...page.querySelectorAll('h2')].map(each => each.innerText),
  scripts: page.scripts.length,
  drawn: [...page.images].map(each => each.naturalWidth > 0 && each.alt != ''),
  links: [...page.querySelectorAll('nav a')].map(each => !!page.querySelector(each.hash)),
  outside: page.querySelectorAll('[src]:not([src^=data]), link').length,
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
}})"></iframe>"""


@pytest.mark.system
@pytest.mark.parametrize("width", [400, 1280])
def test_the_page_in_a_browser(awkward, tmp_path, width):
    probe = tmp_path / "probe.html"
    probe.write_text(PROBE.format(width=width, page=awkward.as_uri()))
    options = ["--headless", "--no-sandbox", "--allow-file-access-from-files", "--dump-dom"]
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = ["chromium", *options, *offline, f"--user-data-dir={tmp_path}/user", probe.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
    facts = json.loads(html.unescape(re.search(r'<pre id="facts">(.*?)</pre>', dom)[1]))
    assert facts["title"] == "synthetic · coevo report"
    assert {f"Experiment: {SCRIPT}", f"Experiment: {FORMULA}"} < set(facts["headings"])
    assert len(facts["drawn"]) >= 5 and all(facts["drawn"])
    assert len(facts["links"]) == len(facts["headings"]) and all(facts["links"])
    assert facts["scripts"] == facts["outside"] == facts["overflow"] == 0
