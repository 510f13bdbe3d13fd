"""How far apart two graphs' distributions of degree, clustering and path length are."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, stats
from scipy.sparse import csgraph

Distributions = Mapping[str, NDArray[Any]]

_MOST_PAIRS = 4_000_000
_ROWS_AT_ONCE = 512


def distributions(ties: ArrayLike, measured: NDArray[np.bool_]) -> Distributions:
    """Of the undirected graph among the `measured` users, where `ties` are pairs of positions.

    Path lengths are those of connected pairs; in a graph of over 2,000 users, of pairs that start
    at a fixed sample of users.
    """
    ends, count = np.asarray(ties, np.int32).reshape(-1, 2), len(measured)
    graph = sparse.csr_array((np.ones(len(ends)), tuple(ends.T)), shape=(count, count))
    graph = (graph + graph.T)[measured][:, measured].sign()
    degree, count = graph.sum(axis=1), graph.shape[0]
    blocks = (graph[row : row + _ROWS_AT_ONCE] for row in range(0, count, _ROWS_AT_ONCE))
    closed = np.concatenate([(block @ graph).multiply(block).sum(axis=1) for block in blocks])
    sources = np.random.default_rng(0).permutation(count)[: max(_MOST_PAIRS // count, 32)]
    lengths = csgraph.dijkstra(graph, indices=sources, unweighted=True)
    return {
        "degree": degree,
        "clustering": closed / np.maximum(degree * (degree - 1), 1),
        "path_length": lengths[np.isfinite(lengths) & (lengths > 0)].astype(np.int32),
    }


def ks_distances(first: Distributions, second: Distributions) -> dict[str, float]:
    """The largest gap between each pair of cumulative distributions: 0 if equal, at most 1."""
    return {
        name: float(stats.ks_2samp(first[name], second[name], method="asymp").statistic)
        if len(first[name]) and len(second[name])
        else np.nan
        for name in first
    }
