"""Calibration's search on functions with known answers, and its distributions against igraph."""

from itertools import islice

import igraph
import numpy as np
import pytest

from coevo.calibration import distributions, ks_distances, search


def noisy(function, noise):
    random = np.random.default_rng(0)

    def errors(positions, seeds):
        exact = np.array([function(*each) for each in positions])[:, None]
        return exact + noise * random.standard_normal((len(exact), seeds, exact.shape[-1]))

    return errors


def test_the_search_finds_a_curved_valley_through_noise_and_undefined_ground():
    def valley(a, b):
        return [5 * (b - a**2), a - 0.8] if a + b > 0.3 else [np.nan, np.nan]

    errors, random = noisy(valley, 0.1), np.random.default_rng(1)
    generations = search.evolve(errors, np.array([[0.05, 0.05], [0.1, 0.9]]), 4, 0.03, random)
    fits, _ = next(islice(generations, 19, None))
    missed = search.misses(errors(fits, 1000))
    for _ in range(3):
        slope = search.slopes(errors, fits, np.full(2, 0.08), 100)
        fits, missed = search.refine(errors, fits, missed, slope, 0.03, 1000)
    np.testing.assert_allclose(fits, [[0.8, 0.64]] * 2, atol=0.015)


def test_freedom_tells_determined_from_confounded_from_idle():
    errors = noisy(lambda a, b, c, idle: [2 * a, b + c] + [0] * 10, 0.05)
    slope = search.slopes(errors, np.array([[0.0, 0.5, 1, 0.5]]), np.full(4, 0.1), 64)[0]
    together, alone = search.freedom(slope, 0.03)
    one_target = 0.03 * 12**0.5
    np.testing.assert_allclose(together, [one_target / 2, 0.5**0.5, 0.5**0.5, 1], rtol=0.15)
    np.testing.assert_allclose(alone, [one_target / 2, one_target, one_target, 1], rtol=0.15)


def test_distributions_equal_igraphs():
    random = np.random.default_rng(0)
    ties, local = random.integers(600, size=(2500, 2)), random.random(600) < 0.9
    ties = ties[ties[:, 0] != ties[:, 1]]
    graph = igraph.Graph(600, ties.tolist()).simplify().induced_subgraph(np.flatnonzero(local))
    found = distributions(ties, local)
    assert found["degree"].tolist() == graph.degree()
    np.testing.assert_allclose(
        found["clustering"], graph.transitivity_local_undirected(mode="zero")
    )
    pairs = [count for _, _, count in graph.path_length_hist().bins()]
    assert (np.bincount(found["path_length"])[1:] / 2).tolist() == pairs


def test_distances_between_a_triangle_and_a_path():
    three = np.full(3, True)
    triangle, path = ([(0, 1), (1, 2), (2, 0)], [(0, 1), (1, 2)])
    apart = ks_distances(distributions(triangle, three), distributions(path, three))
    assert apart == pytest.approx({"degree": 2 / 3, "clustering": 1, "path_length": 1 / 3})
    no_ties = ks_distances(distributions(path, three), distributions([], three))
    assert np.isnan(no_ties["path_length"])
