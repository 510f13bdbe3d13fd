"""Plots. Each takes optional axes `ax`, and returns the axes that it drew on."""

from coevo.plots.effects import forest
from coevo.plots.graphs import network
from coevo.plots.lines import response, scaling, trajectories
from coevo.plots.matrix import correlation_matrix, heatmap

__all__ = [
    "correlation_matrix",
    "forest",
    "heatmap",
    "network",
    "response",
    "scaling",
    "trajectories",
]
