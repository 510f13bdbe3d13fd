"""`coevo import network` and `coevo measure` on real graphs, against igraph."""

import gzip
import json

import igraph
import numpy as np
import pytest

from support import run_coevo


def import_and_measure(source, folder):
    run_coevo("import", "network", source, "-o", folder / "graph.h5")
    return json.loads(run_coevo("measure", folder / "graph.h5", "--json").stdout)


def read_with_igraph(source):
    with gzip.open(source, "rt") as file:
        pairs = {tuple(line.split()[:2]) for line in file}
    follows = igraph.Graph.TupleList(sorted(p for p in pairs if p[0] != p[1]), directed=True)
    return follows, follows.as_undirected()


def all_but_paths(follows, links):
    followers = np.sort(follows.indegree())
    lorenz = np.cumsum(followers) / followers.sum()
    return {
        "ties": follows.ecount(),
        "density": links.density(),
        "mean_degree": np.mean(links.degree()),
        "clustering": links.transitivity_avglocal_undirected(mode="zero"),
        "transitivity": links.transitivity_undirected(),
        "largest_component": max(links.connected_components().sizes()) / links.vcount(),
        "reciprocity": follows.reciprocity(),
        "assortativity": links.assortativity_degree(),
        "follower_gini": 1 - (2 * lorenz.sum() - 1) / len(lorenz),
    }


def test_advogato_equals_igraph_on_every_deterministic_metric(shared_data, tmp_path):
    source = shared_data / "advogato" / "out.advogato.gz"
    measured = import_and_measure(source, tmp_path)
    follows, links = read_with_igraph(source)
    assert (follows.vcount(), follows.ecount()) == (5155, 47135)
    counts = [count for _, _, count in links.path_length_hist().bins()]
    expected = all_but_paths(follows, links) | {
        "path_length": np.average(range(1, len(counts) + 1), weights=counts),
        "diameter": len(counts),
    }
    louvain = links.community_multilevel()
    assert measured.pop("modularity") == pytest.approx(louvain.modularity, abs=0.03)
    assert measured.pop("communities") >= len(links.connected_components())
    assert measured == pytest.approx(expected, rel=1e-9)


def test_the_mastodon_crawl_equals_igraph(shared_data, tmp_path):
    source = shared_data / "mastodon-2024" / "ma.csv.gz"
    measured = import_and_measure(source, tmp_path)
    expected = all_but_paths(*read_with_igraph(source))
    assert {name: measured[name] for name in expected} == pytest.approx(expected, rel=1e-9)
