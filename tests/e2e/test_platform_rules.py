"""Audits replayed runs: the rules and metrics of docs/platform.md, recomputed from the event log.

With `topic_noise: 0` an item's topics are its author's preference, so the tables that `replay`
writes determine every similarity. Rules that draw at random are held to their expected counts.
"""

import json
from collections import Counter, defaultdict
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats
from scipy.special import expit

from support import run_coevo

# Away from the defaults, so that rare rules fire often and no two rates are alike.
SETTINGS = {
    "n_users": 300,
    "steps": 30,
    "recommender": "similarity",
    "t_activate": 10,
    "t_deactivate": 26,
    "rollout_share": 0.6,
    "rollout_steps": 3,
    "topic_noise": 0,
    "enthusiast_ratio": 0.3,
    "enthusiast_beta_minus": 1.5,
    "enthusiast_beta_plus": 0.7,
    "r_explore": 3,
    "discovery_rate": 0.2,
    "unfollow_rate": 0.6,
}


def replay(folder, settings):
    (folder / "sweep.yaml").write_text(json.dumps({"base": settings}))
    run_coevo("run", folder / "sweep.yaml", "-o", folder / "results.h5")
    run_coevo("replay", folder / "results.h5", "--run", 0, "-o", folder / "inside")
    run = SimpleNamespace(**{path.stem: pd.read_csv(path) for path in folder.glob("inside/*.csv")})
    run.series = xr.load_dataset(folder / "results.h5").series.isel(run=0).to_pandas().T

    tastes = run.preferences.pivot(index="user", columns="topic", values="weight").to_numpy()
    run.tastes, run.alike = tastes, tastes @ tastes.T
    views = run.events.query("event == 'view'").join(run.items[["top_topic", "popular"]], on="item")
    run.views = views.assign(engaged=(views.liked | views.shared) == 1)
    run.until = run.users.left_at.where(run.users.left_at >= 0, np.inf).to_numpy()
    run.ties_after, ties = [], set()
    for step in run.series.index:
        ties = (ties | changed(run, "follow", step)) - changed(run, "unfollow", step)
        run.ties_after.append(ties)
    return run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return replay(tmp_path_factory.mktemp("audit"), SETTINGS)


def changed(run, event, step):
    rows = run.events[(run.events.event == event) & (run.events.step == step)]
    return set(zip(rows.user, rows.other, strict=True))


def active_items(run, step):
    """The items that can be shown in a step."""
    engaged = run.views[run.views.engaged & (run.views.step < step)]
    touched = engaged.groupby("item").step.max().reindex(run.items.index).fillna(run.items.birth)
    return run.items.index[(run.items.birth <= step) & (step - touched <= 5)].to_numpy()


def each_view(run):
    """Every view, with the similarities of all the items that its user could have been shown."""
    authors = run.items.author.to_numpy()
    barred = authors == np.arange(len(run.users))[:, None]
    for step, views in run.views.groupby("step"):
        active = active_items(run, step)
        for view in views.itertuples():
            open_items = active[~barred[view.user, active]]
            yield view, open_items, run.alike[view.user, authors[open_items]]
            barred[view.user, view.item] = True


def assert_as_expected(count, chances):
    chances = np.asarray(chances, float)
    assert chances.sum() > 40, "too few events to tell"
    assert abs(count - chances.sum()) < 4 * np.sqrt((chances * (1 - chances)).sum())


def test_population(run):
    assert run.users.enthusiast.sum() == 90
    assert run.users.treated.sum() == 180
    assert set(run.users.group.value_counts()) == {15}
    assert list(run.users.post_rate) == list(np.where(run.users.enthusiast, 0.2, 0.05))
    np.testing.assert_allclose(np.diag(run.alike), 1, atol=1e-6)
    assert_as_expected(len(run.ties_after[0]) - 2 * 300, [0.6] * 300)


def test_posting(run):
    rate, by_enthusiast = run.users.post_rate, run.users.enthusiast[run.items.author].to_numpy()
    first = run.items.birth == 0
    assert first.sum() == 5 * 300
    assert_as_expected(by_enthusiast[first].sum(), [90 * 0.2 / rate.sum()] * 1500)
    assert_as_expected((~first).sum(), np.repeat(rate, np.minimum(run.until, 30).astype(int)))
    assert (run.items.birth <= run.until[run.items.author]).all()
    assert run.items.sort_values(["birth", "author"], kind="stable").index.is_monotonic_increasing

    assert list(run.items.top_topic) == list(run.tastes.argmax(axis=1)[run.items.author])
    demand = (run.tastes / run.tastes.sum(axis=1, keepdims=True)).sum(axis=0)
    assert list(run.items.popular) == list(run.items.top_topic.isin(np.argsort(-demand)[:10]))


def test_views_are_open_items_and_follow_their_source(run):
    surplus = variance = 0
    for view, open_items, similarity in each_view(run):
        assert view.item in open_items
        assert abs(view.similarity - run.alike[view.user, view.other]) < 1e-6
        if view.source == "recommender":
            assert view.similarity > similarity.max() - 1e-6
        elif view.source == "exploration":
            weights = np.exp(SETTINGS["r_explore"] * similarity)
            mean = np.average(similarity, weights=weights)
            surplus += view.similarity - mean
            variance += np.average((similarity - mean) ** 2, weights=weights)
    assert abs(surplus) < 4 * np.sqrt(variance)


def test_sharp_exploration_is_exact_too(tmp_path):
    """At this temperature nearly every draw runs out of rejections and weighs every item."""
    settings = {"steps": 5, "recommender": "none", "topic_noise": 0, "r_explore": 60}
    run = replay(tmp_path, settings | {"explore_share": 1})
    best, chances = 0, []
    for view, _, similarity in each_view(run):
        weights, top = np.exp(60 * similarity), similarity == similarity.max()
        best += view.similarity > similarity.max() - 1e-6
        chances.append(weights[top].sum() / weights.sum())
    assert_as_expected(best, chances)


def test_timelines(run):
    for step, views in run.views.groupby("step"):
        brought = defaultdict(set)
        for item in run.items[run.items.birth == step].itertuples():
            brought[item.item].add(item.author)
        for share in run.views[(run.views.step == step - 1) & (run.views.shared == 1)].itertuples():
            brought[share.item].add(share.user)
        ties = run.ties_after[step - 1]
        for view in views[views.source == "timeline"].itertuples():
            bringers = [user for user in brought[view.item] if (view.user, user) in ties]
            to_author = len(bringers) > 1 and (view.user, view.other) in ties
            assert view.via == (view.other if to_author else min(bringers))


def test_slots_are_shared_out_and_the_rollout_holds(run):
    assert run.views.groupby(["step", "user"]).size().max() == 5
    assert (run.views.step <= run.until[run.views.user]).all()
    recommended = run.views[run.views.source == "recommender"]
    assert set(recommended.step) == set(range(10, 26))
    assert run.users.treated[recommended.user].all()
    assert recommended.query("step == 10").user.nunique() <= 60

    def slots(users, first, last):
        return 5 * int((np.clip(run.until[users], first - 1, last) - first + 1).sum())

    treated = run.users.treated.to_numpy() == 1
    late = run.views[run.views.step.between(12, 25)]
    counts = Counter(zip(treated[late.user], late.source, strict=True))
    assert_as_expected(counts[True, "recommender"], [0.35] * slots(treated, 12, 25))
    assert_as_expected(counts[True, "exploration"], [0.65 * 0.27] * slots(treated, 12, 25))
    assert_as_expected(counts[False, "exploration"], [0.27] * slots(~treated, 12, 25))


def test_reactions(run):
    views = run.views[(run.views.similarity - 0.5).abs() > 1e-3]
    keen, gap = run.users.enthusiast[views.user].to_numpy(), views.similarity - 0.5
    beta = np.where(gap < 0, np.where(keen, 1.2 * 1.5, 1.2), np.where(keen, 0.7, 1))
    factor = views.satisfaction_change / (beta * gap)
    assert factor.between(0.0999, 0.3001).all()
    assert stats.kstest(factor, stats.uniform(0.1, 0.2).cdf).pvalue > 1e-4

    urge = expit(50 * (views.satisfaction_change - 0.01))
    assert_as_expected(views.shared.sum(), urge)
    assert_as_expected(views.liked.sum(), 0.24 * urge)
    assert_as_expected((views.liked & views.shared).sum(), 0.24 * urge**2)


def test_ties(run):
    viewed, engaged = Counter(), Counter()

    def chance(pair):
        return expit(-1 + 2 * run.alike[pair] + engaged[pair] / max(viewed[pair], 1))

    follows, unfollows = [], []
    for step, views in run.views.groupby("step"):
        before, refrains, keeps = run.ties_after[step - 1], {}, {}
        for view in views.itertuples():
            author, bringer = (view.user, view.other), (view.user, view.via)
            if view.engaged:
                refrains[author] = refrains.get(author, 1) * (1 - 0.2 * chance(author))
            elif view.source == "timeline" and view.satisfaction_change < 0:
                keeps[bringer] = keeps.get(bringer, 1) * (1 - 0.6 * (1 - chance(bringer)))
            viewed[author] += 1
            engaged[author] += view.engaged
        for (user, author), refrain in list(refrains.items()):
            if (user, author) not in before and run.until[author] >= step:
                back = (1 - refrain) * 0.5 * chance((author, user))
                refrains[author, user] = refrains.get((author, user), 1) * (1 - back)

        assert changed(run, "follow", step) <= refrains.keys() - before
        assert changed(run, "unfollow", step) <= keeps.keys()
        follows += [1 - refrain for pair, refrain in refrains.items() if pair not in before]
        unfollows += [(1 - keep) * refrains.get(pair, 1) for pair, keep in keeps.items()]
    assert_as_expected(run.series.follows.sum(), follows)
    assert_as_expected(run.series.unfollows.sum(), unfollows)
    assert run.ties_after[-1] == set(zip(run.ties.follower, run.ties.followee, strict=True))


def satisfaction_after(run, step):
    satisfaction = np.full(len(run.users), 0.5)
    for view in run.views[run.views.step <= step].itertuples():
        satisfaction[view.user] = min(1, max(0, satisfaction[view.user] + view.satisfaction_change))
    return satisfaction


def test_users_leave_when_dissatisfied(run):
    for step in (3, 11, 30):
        assert list(satisfaction_after(run, step) < 0.2) == list(run.until <= step)
    assert 0 < np.isfinite(run.until).sum() < 300


def gini(values):
    values = np.asarray(values)
    return np.abs(values[:, None] - values).mean() / (2 * values.mean())


def topic_entropy(topics):
    return stats.entropy(np.bincount(topics), base=30)


def user_metrics(run, step, follows):
    so_far = run.views[run.views.step <= step].groupby("user")
    users = run.users.assign(
        followers=pd.Series(dict(follows.in_degree)),
        clustering=pd.Series(nx.clustering(follows.to_undirected())),
        retention=run.until > step,
        satisfaction=satisfaction_after(run, step),
        views=so_far.size().reindex(run.users.index, fill_value=0),
        likes=so_far.liked.sum(),
        content_diversity=so_far.top_topic.agg(topic_entropy),
    )
    by_type = ["followers", "clustering", "retention"]
    by_arm = [*by_type, "satisfaction", "views", "content_diversity", "engagement_rate"]
    metrics = {
        "active_users": users.retention.sum(),
        "satisfaction_sd": users.satisfaction.std(ddof=0),
    }
    for prefix, chosen, names in [
        ("", users, ["clustering", "retention", "satisfaction", *by_arm[-2:]]),
        ("casual_", users.query("enthusiast == 0"), by_type),
        ("enthusiast_", users.query("enthusiast == 1"), by_type),
        ("control_", users.query("treated == 0"), by_arm),
        ("treated_", users.query("treated == 1"), by_arm),
    ]:
        means = chosen.assign(engagement_rate=chosen.likes.sum() / chosen.views.sum()).mean()
        metrics |= {prefix + name: means[name] for name in names}
    return metrics


def content_metrics(run, step):
    so_far, items = run.views[run.views.step <= step], run.items[run.items.birth <= step]
    last = so_far[so_far.engaged].groupby("item").step.max()
    return {
        "posts": (items.birth == step).sum(),
        "active_items": np.isin(active_items(run, step + 1), items.index).sum(),
        "content_spread": len(so_far) / len(items),
        "viral_coefficient": so_far.groupby("item").shared.mean().mean(),
        "content_lifespan": (last - items.birth[last.index]).mean(),
        "attention_gini": gini(np.bincount(so_far.item, minlength=len(items))),
    }


@pytest.mark.parametrize("step", [1, 17, 30])
def test_metrics(run, step):
    follows = nx.DiGraph(list(run.ties_after[step]))
    follows.add_nodes_from(run.users.index)
    a, b = np.array(follows.to_undirected().edges).T
    now, group = run.views[run.views.step == step], run.users.group.to_numpy()
    expected = user_metrics(run, step, follows) | content_metrics(run, step)
    expected |= {
        "ties": follows.number_of_edges(),
        "reciprocity": nx.reciprocity(follows),
        "follower_gini": gini([degree for _, degree in follows.in_degree]),
        "bridge_share": (group[a] != group[b]).mean(),
        "tie_similarity": run.alike[a, b].mean(),
        "views": len(now),
        "likes": now.liked.sum(),
        "shares": now.shared.sum(),
        "follows": len(changed(run, "follow", step)),
        "unfollows": len(changed(run, "unfollow", step)),
        "exposure_similarity": now.similarity.mean(),
        "niche_share": 1 - now.popular.mean(),
        "recommended_engagement": now.query("source == 'recommender'").liked.mean(),
    }
    assert dict(run.series.loc[step, list(expected)]) == pytest.approx(expected, 1e-5, nan_ok=True)


def test_recommender_metrics(run):
    step, authors, topics = 17, run.items.author.to_numpy(), run.items.top_topic.to_numpy()
    now = run.views[(run.views.step == step) & (run.users.treated.to_numpy()[run.views.user] == 1)]
    active, hits, diversity = active_items(run, step), [], []
    for user in np.flatnonzero((run.users.treated == 1) & (run.until >= step)):
        seen = run.views.item[(run.views.user == user) & (run.views.step < step)]
        unseen = np.setdiff1d(active[authors[active] != user], seen)
        top = unseen[np.argsort(-run.alike[user, authors[unseen]], kind="stable")[:10]]
        diversity.append(topic_entropy(topics[top]))
        if len(engaged := now.item[(now.user == user) & now.engaged]):
            hits.append(np.isin(top, engaged).mean())

    explored = now[now.source == "exploration"]
    liked, passed = explored.similarity[explored.engaged], explored.similarity[~explored.engaged]
    measured = run.series.loc[step]
    assert measured.precision_at_10 == pytest.approx(np.mean(hits), 1e-5)
    assert measured.recommendation_diversity == pytest.approx(np.mean(diversity), 1e-5)
    auc = stats.mannwhitneyu(liked, passed).statistic / (len(liked) * len(passed))
    assert measured.recommender_auc == pytest.approx(auc, 1e-5)


def test_without_homophily_first_ties_ignore_taste(tmp_path):
    run = replay(tmp_path, {"n_users": 600, "steps": 0, "homophily": False, "prominence_spread": 0})
    assert run.series.bridge_share[0] == pytest.approx(1 - 14 / 599, abs=0.015)
    everyone = run.alike[np.triu_indices(600, 1)].mean()
    assert run.series.tie_similarity[0] == pytest.approx(everyone, abs=0.012)
