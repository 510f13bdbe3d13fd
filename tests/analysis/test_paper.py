"""`make paper`'s analysis, on its own sweeps with few seeds and little training."""

import re

import numpy as np
import pytest

import coevo
from coevo.paper.scorecard import write_scorecard
from coevo.paper.study import with_gain
from coevo.paper.verdicts import VERDICTS
from support import ROOT
from synthetic import dataset, factorial

SEEDS = {"replication": 8}  # the fewest that mediation takes


def test_a_gain_is_over_the_twin_without_a_feed_at_the_same_age(tmp_path):
    design = factorial(3, t_activate=[1, 4], recommender=["none", "gat"])
    steps = np.arange(8)
    fed = (design.recommender == "gat").to_numpy()[:, None]
    exposure = fed * np.maximum(0, steps - design.t_activate.to_numpy()[:, None])
    ds = dataset(tmp_path, design, {"y": 10 * steps + design.seed.to_numpy()[:, None] + exposure})
    gains = with_gain(ds, "y", ds.t_activate + 2)
    np.testing.assert_allclose(gains.gain, [2 / 31] * 3 + [2 / 61] * 3)
    assert gains.t_activate.values.tolist() == [1, 1, 1, 4, 4, 4]


@pytest.mark.long
def test_the_scorecard_gives_every_claim_an_estimate_and_a_verdict(tmp_path):
    def run(name, **_):
        cheap = {"gat_epochs": 1} if name.startswith("replication") else {}
        sweep, output = ROOT / "sweeps" / f"{name}.yaml", tmp_path / f"{name}.h5"
        return coevo.run(sweep, output, seeds=SEEDS.get(name, 2), overrides=cheap, progress=False)

    page = write_scorecard(run, tmp_path).read_text(encoding="utf-8")
    rows = re.findall(rf"^\| (.*) \| ({'|'.join(VERDICTS)}) \|$", page, re.MULTILINE)
    assert len(rows) > 80
    assert {verdict for text, verdict in rows if "viral_coefficient" in text} == {"fitted"}
    fed = coevo.select(run("replication"), "activation", recommender="gat")
    means = coevo.table(fed).groupby("t_activate").transitivity.mean()
    assert f"| −10.0% | {means[40] / means[10] - 1:+.1%} [".replace("-", "−") in page
    images = re.findall(r"\((images/.*png)\)", page)
    assert len(images) == 6 and all((tmp_path / each).stat().st_size for each in images)
