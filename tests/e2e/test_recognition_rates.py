"""How often recognition is right. The long tests print the tables of docs/recognition.md with -s.

The method was fixed on seeds from 100, and on the years 2009 and 2011 of AMiner and 2017 and 2019
of vispubdata. None of those is used here.
"""

import pandas as pd
import pytest

import coevo
from coevo import recognition
from corpora import import_aminer, import_vispubdata
from support import ROOT

YEARS = {
    "aminer": [2007, 2008, 2010, 2012, 2013, 2014],
    "vispubdata": [2010, 2011, 2012, 2013, 2014, 2015, 2016, 2018, 2020, 2021, 2022],
}
MAIN_YEAR = {"aminer": 2012, "vispubdata": 2022}
PLANTED = "truth in ('top_paper', 'top_paper_topic', 'lightgcn')"


@pytest.fixture(scope="module", params=list(YEARS))
def corpus(request, shared_data, tmp_path_factory):
    importer = {"aminer": import_aminer, "vispubdata": import_vispubdata}[request.param]
    return importer(shared_data, tmp_path_factory.mktemp(request.param))


def run_shipped(name, corpus, **options):
    overrides = {"corpus": corpus, "year": MAIN_YEAR[corpus.stem]}
    sweep, output = ROOT / "sweeps" / f"{name}.yaml", corpus.with_name(f"{name}.h5")
    return shown(coevo.run(sweep, output, overrides=overrides, progress=False, **options), corpus)


def shown(ds, corpus):
    rates = recognition.rates(ds)
    print(f"\n{corpus.stem}\n{rates.filter(regex='(?<!_low)(?<!_high)$').round(2).to_string()}")
    return ds


def wrong_names(verdicts):
    return ~verdicts["verdict"].isin(["none", "cannot_tell"]) & ~is_right(verdicts)


def is_right(verdicts):
    return verdicts["verdict"] == verdicts["truth"]


def test_each_truth_is_recognised_on_the_generated_corpus(tmp_path):
    sweep = ROOT / "sweeps" / "recognition.yaml"
    verdicts = recognition.verdicts(coevo.run(sweep, tmp_path / "a.h5", seeds=1, progress=False))
    full = verdicts.query("exposure_scale == 1").set_index("truth")["verdict"]
    assert full.drop("real").tolist() == ["none", "top_paper", "top_paper_topic", "lightgcn"]
    assert full["real"] == "none" and not wrong_names(verdicts).any()


@pytest.mark.long
def test_the_linear_matrix(corpus):
    ds = run_shipped("recognition", corpus)
    print(
        recognition.matrix(coevo.select(ds, "matrix")).round(3),
        recognition.detectable(ds),
        sep="\n",
    )
    verdicts = recognition.verdicts(coevo.select(ds, "matrix"))
    planted = verdicts.query(PLANTED)
    assert (planted["lowest_loss"] == planted["truth"]).mean() >= 0.95
    assert is_right(planted).mean() >= 0.9
    assert wrong_names(verdicts).mean() <= 0.02


@pytest.mark.long
def test_no_recommender_is_named_from_real_pairs(corpus):
    sweep = {"model": "recognition", "seeds": 5, "grid": {"year": YEARS[corpus.stem]}}
    ds = coevo.run(sweep, corpus.with_name("real.h5"), overrides={"corpus": corpus}, progress=False)
    print(pd.DataFrame({name: ds[name] for name in ds if "z_" in name}).describe().round(1).T)
    assert not wrong_names(recognition.verdicts(shown(ds, corpus))).any()


@pytest.mark.long
def test_truths_that_are_not_quite_among_the_hypotheses(corpus):
    verdicts = recognition.verdicts(run_shipped("recognition-limits", corpus))
    assert wrong_names(verdicts).mean() <= 0.02


@pytest.mark.long
def test_the_gnn_matrix(corpus):
    seeds = {"aminer": 3, "vispubdata": 5}[corpus.stem]
    verdicts = recognition.verdicts(run_shipped("recognition-gnn", corpus, seeds=seeds))
    planted = verdicts.query(PLANTED)
    assert (planted["lowest_loss"] == planted["truth"]).mean() >= 0.8
    assert not wrong_names(verdicts).any()
