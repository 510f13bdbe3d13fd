"""The recognition model through the program, against pandas and statsmodels."""

import h5py
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse
from scipy.special import expit

import coevo
from coevo.importers.files import write_imported
from corpora import import_table, look_inside, read_corpus, recognise

YEAR = 2006
SUSPECTS = ("top_paper", "top_paper_topic", "lightgcn")
AUTHOR_FEATURES = ("papers", "coauthors", "citations", "idle_years")


def made_up_papers(count=1200):
    """Eight years of papers, in labs whose members work with and cite their neighbours."""
    random = np.random.default_rng(0)
    labs = random.integers(60, size=count)
    rows = []
    for paper, lab in enumerate(labs):
        near = np.flatnonzero(abs(labs[: paper + 50] - lab) < 2)
        people = lab * 10 + np.round(random.normal(0, 6, random.integers(1, 6))).astype(int)
        rows.append(
            {
                "id": f"p{paper}",
                "year": 2001 + paper * 8 // count,
                "authors": [f"a{person}" for person in people],
                "topics": [f"t{lab // 4 + step}" for step in random.integers(8, size=paper % 4)],
                "references": [f"p{cited}" for cited in random.choice(near, 3)],
            }
        )
    return pd.DataFrame(rows)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return import_table(made_up_papers(), tmp_path_factory.mktemp("corpus") / "papers.h5")


@pytest.fixture(scope="module")
def run(corpus):
    return look_inside(corpus.parent / "run", corpus=corpus, year=YEAR, truth="top_paper_topic")


@pytest.fixture(scope="module")
def past(corpus):
    """The history as dense matrices, and the standardised author features."""
    past = read_corpus(corpus, YEAR)
    count = len(past.years)
    past.wrote = dense(past.writes, past.writes["author"].max() + 1, count)
    past.citing = dense(past.cites, count, count)
    past.covers = dense(past.about, count, past.about["topic"].max() + 1)
    past.joint = past.wrote @ past.wrote.T
    np.fill_diagonal(past.joint, 0)
    counts = [past.wrote.sum(1), (past.joint > 0).sum(1), past.wrote @ past.citing.sum(0)]
    raw = np.column_stack([*np.log1p(counts), YEAR - (past.wrote * past.years.values).max(1)])
    past.features = (raw - raw.mean(0)) / raw.std(0)
    return past


def dense(links, rows, columns):
    return sparse.coo_array((np.ones(len(links)), links.T.values), (rows, columns)).toarray()


def pair_features(examples):
    return examples.loc[:, "any_joint_paper":"greater_idle_years"]


def ridge(outcomes, inputs):
    """statsmodels' logistic regression, with a penalty of 1 on all but the intercept."""
    model = sm.GLM(outcomes.values, inputs.values.astype(float), sm.families.Binomial())
    penalties = np.r_[0, np.ones(inputs.shape[1] - 1)]
    fitted = model.fit_regularized(alpha=penalties / len(inputs), L1_wt=0, maxiter=1000)
    return model, fitted.params, np.diag(penalties)


def test_features_are_those_of_the_history(run, past):
    one, other = run.examples["chooser"], run.examples["other"]
    linked, interests = (past.joint > 0) * 1.0, past.wrote @ past.covers
    directions = interests / np.maximum(np.linalg.norm(interests, axis=1, keepdims=True), 1e-9)
    joint, common = past.joint[one, other], (linked @ linked)[one, other]
    expected = np.column_stack(
        [
            *(joint > 0, np.log1p(joint), common > 0, np.log1p(common)),
            (directions @ directions.T)[one, other],
            (past.wrote @ (past.citing + past.citing.T) @ past.wrote.T)[one, other] > 0,
            np.minimum(past.features[one], past.features[other]),
            np.maximum(past.features[one], past.features[other]),
        ]
    )
    np.testing.assert_allclose(pair_features(run.examples), expected, atol=1e-5)
    authors = run.authors.set_index("author")[list(AUTHOR_FEATURES)]
    np.testing.assert_allclose(authors, past.features[authors.index], atol=1e-5)


def test_lists_are_the_most_cited_and_never_an_authors_own_for_lightgcn(run, past):
    def best(scores, count):
        order = np.argsort(-scores, kind="stable")[:count]
        return order[scores[order] > 0].tolist()

    citations, lists = past.citing.sum(0), run.lists.groupby(["hypothesis", "author"])["paper"]
    shown = lists.agg(list).to_dict()
    for author in run.authors["author"]:
        assert shown["top_paper", author] == best(citations, 10)
        topics = best(past.wrote[author] @ past.covers, 5)
        leaders = [paper for each in topics for paper in best(citations * past.covers[:, each], 2)]
        assert sorted(shown.get(("top_paper_topic", author), [])) == sorted(leaders)
        assert len(set(shown["lightgcn", author])) == 10
        assert not past.wrote[author, shown["lightgcn", author]].any()


@pytest.mark.parametrize("name", SUSPECTS)
def test_exposure_and_rank_follow_from_the_lists(run, past, name):
    lists = run.lists.query("hypothesis == @name")
    ranks = np.full(past.joint.shape, np.inf)
    for viewer, rank, paper in lists[["author", "rank", "paper"]].values[::-1]:
        ranks[viewer, past.wrote[:, paper] > 0] = rank
    one, other = run.examples["chooser"], run.examples["other"]
    both = np.column_stack([ranks[one, other], ranks[other, one]])
    assert run.examples[f"exposure_{name}"].tolist() == (both <= 10).sum(1).tolist()
    given = run.examples[[f"rank_{name}", f"reverse_rank_{name}"]].values
    np.testing.assert_array_equal(np.where((given > 0) & (given <= 10), given, np.inf), both)


def test_real_examples_are_real_pairs_matched_from_the_same_candidates(corpus, past, tmp_path):
    run = look_inside(tmp_path, corpus=corpus, year=YEAR)
    count = len(past.wrote)
    writes = read_corpus(corpus, YEAR + 1).writes.query(f"author < {count}")
    new = dense(writes, count, writes["paper"].max() + 1)[:, len(past.years) :]
    together = new @ new.T * (1 - np.eye(count)) > 0
    assert run.summary["population"] == new.any(1).sum()
    assert run.summary["real_pairs"] == together.sum() / 2
    one, other = run.examples["chooser"], run.examples["other"]
    assert run.examples["together"].tolist() == together[one, other].tolist()
    shown = dense(run.lists[["author", "paper"]], count, len(past.years))
    leads = past.joint + shown @ past.wrote.T * (1 - np.eye(count))
    assert (leads + leads @ past.joint)[one, other].all() and new[other].any(1).all()
    by_chooser = run.examples.groupby("chooser")
    assert (by_chooser["together"].mean() == 0.5).all() and (
        by_chooser["fold"].nunique() == 1
    ).all()
    positives = np.sort(run.examples.query("together == 1")[["chooser", "other"]])
    assert len(np.unique(positives, axis=0)) == len(positives) > 0.8 * together.sum() / 2


def test_the_count_model_agrees_with_statsmodels(run):
    inputs = sm.add_constant(run.authors[list(AUTHOR_FEATURES)])
    fitted = sm.NegativeBinomial(run.authors["partners"], inputs).fit(
        disp=0, gtol=1e-6, maxiter=500
    )
    assert run.summary["partner_dispersion"] == pytest.approx(fitted.params["alpha"], rel=1e-4)
    np.testing.assert_allclose(run.authors["expected_partners"], fitted.predict(), rtol=1e-4)
    assert run.summary["pairs"] == pytest.approx(run.summary["real_pairs"], rel=0.2)


@pytest.mark.parametrize("name", ["none", *SUSPECTS])
def test_held_out_losses_agree_with_statsmodels(run, name):
    examples = run.examples
    plain = sm.add_constant(pair_features(examples))
    for fold in range(5):
        known, outcomes = examples["fold"] != fold, examples["together"]
        inputs = plain.assign(exposure=examples.get(f"exposure_{name}", 0))
        weights = ridge(outcomes[known], inputs[known])[1]
        if weights[-1] < 0:
            inputs, weights = plain, ridge(outcomes[known], plain[known])[1]
        losses = -np.log(expit((inputs @ weights) * (2 * outcomes - 1)))
        np.testing.assert_allclose(examples[f"loss_{name}"][~known], losses[~known], atol=5e-3)
    assert run.summary[f"loss_{name}"] == pytest.approx(examples[f"loss_{name}"].mean())


def test_z_is_clustered_by_chooser_as_in_statsmodels(run):
    def z(gains):
        clusters = {"groups": run.examples["chooser"]}
        return sm.OLS(gains, np.ones(len(gains))).fit(cov_type="cluster", cov_kwds=clusters).tvalues

    losses = run.examples.filter(like="loss_")
    expected = z(losses["loss_none"] - losses["loss_top_paper_topic"]).item()
    assert run.summary["z_top_paper_topic"] == pytest.approx(expected, rel=1e-5)
    best, second = losses.drop(columns="loss_none").mean().nsmallest(2).index
    assert run.summary["z_runner_up"] == pytest.approx(
        z(losses[second] - losses[best]).item(), 1e-5
    )


@pytest.mark.parametrize("name", SUSPECTS)
def test_the_rank_control_agrees_with_statsmodels(run, name):
    ranks = run.examples[[f"rank_{name}", f"reverse_rank_{name}"]]
    logs = np.log(ranks.where(ranks > 0))
    inputs = sm.add_constant(pair_features(run.examples)).assign(
        listed=logs.count(axis=1),
        log=logs.sum(axis=1),
        square=(logs**2).sum(axis=1),
        exposure=run.examples[f"exposure_{name}"],
    )
    model, weights, penalty = ridge(run.examples["together"], inputs)
    bread = np.linalg.inv(penalty - model.hessian(weights))
    influence = model.score_obs(weights) @ bread[-1]
    ends = run.examples[["chooser", "other"]].values
    shared = (ends[:, None, :, None] == ends[None, :, None, :]).sum((2, 3)) - np.eye(len(ends))
    error = np.sqrt(max(influence @ shared @ influence, bread[-1, -1]))
    assert run.summary[f"effect_{name}"] == pytest.approx(weights[-1], abs=2e-3)
    assert run.summary[f"z_controlled_{name}"] == pytest.approx(weights[-1] / error, abs=1e-2)


def test_the_planted_effect_scales_and_comes_back(tmp_path):
    """On the generated corpus. A saturated draw and one intercept for all shrink the estimate."""
    grid = {"truth": ["lightgcn"], "exposure_scale": [0, 0.5, 1]}
    sweep = {"model": "recognition", "seeds": 2, "grid": grid}
    runs = coevo.table(coevo.run(sweep, tmp_path / "scales.h5", ranks=1, progress=False))
    means = runs.groupby("exposure_scale")[["planted_effect", "effect_lightgcn"]].mean()
    planted = means["planted_effect"]
    assert (
        planted[0] == 0 and planted[1] > 1 and planted[0.5] == pytest.approx(planted[1] / 2, 1e-4)
    )
    np.testing.assert_allclose(means["effect_lightgcn"], planted, atol=0.7)


def test_a_twins_lists_explain_less_than_the_known_ones(tmp_path):
    sweep = {"model": "recognition", "grid": {"truth": ["lightgcn"], "known_lists": [True, False]}}
    known, twin = coevo.run(sweep, tmp_path / "twin.h5", ranks=1, progress=False)["z_lightgcn"]
    assert known > 5 and twin < known / 2


def test_the_gnn_recognises_and_its_error_includes_training_noise(tmp_path):
    run = look_inside(tmp_path, truth="lightgcn", user_model="gnn", gnn_epochs=25)
    assert run.summary["verdict_lightgcn"] == 1
    gains = run.examples["loss_none"] - run.examples["loss_lightgcn"]
    sampling_error = np.sqrt(
        ((gains - gains.mean()).groupby(run.examples["chooser"]).sum() ** 2).sum()
    )
    assert run.summary["z_lightgcn"] < 0.995 * gains.sum() / sampling_error


@pytest.mark.parametrize("user_model", ["linear", "gnn"])
def test_checksums_do_not_depend_on_the_rank_count(corpus, tmp_path, user_model):
    settings = {"corpus": corpus, "truth": "lightgcn", "user_model": user_model, "gnn_epochs": 3}
    checksums = []
    for ranks in (None, 3):
        recognise(tmp_path / str(ranks), "--seeds", 4, ranks=ranks, **settings)
        with h5py.File(tmp_path / str(ranks) / "run.h5") as file:
            checksums.append(file["checksum"][:].tolist())
    assert checksums[0] == checksums[1] and len(set(checksums[0])) == 4


@pytest.mark.parametrize("user_model", ["linear", "gnn"])
def test_a_corpus_of_authors_alone_leaves_only_lightgcn_to_suspect(tmp_path, user_model):
    bare = import_table(made_up_papers()[["id", "year", "authors"]], tmp_path / "bare.h5")
    run = look_inside(tmp_path, corpus=bare, truth="top_paper", user_model=user_model, gnn_epochs=3)
    assert set(run.lists["hypothesis"]) == {"lightgcn"}
    assert run.summary["planted_effect"] == 0 and run.summary["verdict_none"] == 1
    assert np.isfinite(list(run.summary.values())).all()


def test_papers_with_3000_authors_count_as_having_none(tmp_path):
    papers = made_up_papers()
    crowd = [f"a{number}" for number in range(3000)]
    crowded = pd.DataFrame({"id": ["old", "new"], "year": [YEAR, YEAR + 1], "authors": [crowd] * 2})
    papers["references"] = [[*cited, "old"] for cited in papers["references"]]
    summaries = []
    for name, table in (("plain", papers), ("crowded", pd.concat([papers, crowded]))):
        path = import_table(table, tmp_path / f"{name}.h5")
        summaries.append(look_inside(tmp_path / name, corpus=path, year=YEAR, truth="top_paper"))
    plain, crowded = (each.summary for each in summaries)
    assert (plain["crowded_papers"], crowded["crowded_papers"]) == (0, 2)
    assert all(plain[name] == crowded[name] for name in ("population", "real_pairs"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"year": 1990}, "year is 1990, but the corpus runs from 2001 to 2012"),
        ({"year": 2012}, "choose 2001 to 2011"),
        ({"generated_papers": 150}, "too few pairs to decide"),
    ],
)
def test_unfit_settings_are_refused_before_any_work(tmp_path, settings, message):
    assert message in recognise(tmp_path, expect=2, **settings).stderr
    assert not (tmp_path / "run.h5").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"writes": None}, "`writes` is missing"),
        ({"writes": [0, 1]}, "`writes` must have 2 column(s) of whole numbers"),
        ({"writes": np.zeros((0, 2), int)}, "there are no authors"),
        ({"writes": [[0, 0], [1, 2]]}, "`writes` names paper 2, but there are 2"),
        ({"writes": [[1, 0], [0, 1]]}, "authors of `writes` are not numbered from 0 by first"),
        ({"about": [[0, 2**31 - 1]]}, "topics of `about` are not numbered from 0 by first"),
        ({"cites": [[0, -1]]}, "`cites` names paper -1"),
        ({"paper_year": [2001, 2000]}, "not numbered by year"),
        ({"paper_year": [2000.5, 2001.5]}, "`paper_year` must have 1 column(s) of whole numbers"),
        ({"paper_year": [2000, 2000]}, "all papers are of 2000"),
        ({"writes": [[a, p] for a in range(20) for p in (0, 1)]}, "too few pairs to compare with"),
    ],
)
def test_an_unfit_corpus_is_refused_with_the_cause(tmp_path, change, message):
    arrays = {"paper_year": [2000, 2001], "writes": [[0, 0]], "cites": [[1, 0]], "about": [[0, 0]]}
    arrays = {name: np.array(rows) for name, rows in (arrays | change).items() if rows is not None}
    write_imported(tmp_path / "bad.h5", "corpus", arrays)
    assert message in recognise(tmp_path, expect=2, corpus=tmp_path / "bad.h5").stderr
