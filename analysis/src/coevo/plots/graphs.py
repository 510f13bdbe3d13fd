"""A network, drawn by community."""

from itertools import chain, cycle

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from coevo.errors import InputError
from coevo.networks import Network
from coevo.plots import style


def network(graph: Network, *, seed: int = 0, ax: Axes | None = None) -> Axes:
    """Louvain communities as islands on a ring, so that the ties between them cross the middle.

    A node's area grows with its followers. Nodes without ties form one grey island.
    """
    if not len(graph):
        raise InputError("the network has no nodes to draw")
    place_of = {node: place for place, node in enumerate(graph)}
    links: nx.Graph[int] = nx.empty_graph(len(graph))
    links.add_edges_from((place_of[one], place_of[other]) for one, other in graph.edges)
    found = nx.community.louvain_communities(links, seed=seed)
    islands = sorted((sorted(each) for each in found if len(each) > 1), key=len, reverse=True)
    alone = [node for each in found if len(each) == 1 for node in each]
    places = _lay_out(links, [*islands, alone] if alone else islands, seed)
    shades = np.full(len(graph), style.GREY)
    # Colours may come again, but not the first, which is the last island's neighbour on the ring.
    colours = chain(style.COLOURS[:1], cycle(style.COLOURS[1:-1]))
    for members, colour in zip(islands, colours, strict=False):
        shades[members] = colour

    ax = style.axes(ax, 6, 6.4)
    detail = min(1.0, (150 / len(graph)) ** 0.5)
    ties = LineCollection([places[list(link)] for link in links.edges], colors=style.GREY, zorder=1)
    ties.set(linewidth=0.5 * detail, alpha=0.15 + 0.3 * detail)
    ax.add_collection(ties)
    followers = np.array([graph.in_degree(node) for node in graph])
    areas = (10 + 5 * followers) * detail**2
    x, y = places.T
    ax.scatter(x, y, s=areas, c=shades, edgecolors="white", linewidths=0.4 * detail, zorder=2)
    ax.set_aspect("equal")
    ax.set_axis_off()
    ax.set_title(
        f"{len(graph):,} nodes, {graph.number_of_edges():,} ties, {len(islands):,} communities\n"
        "Area shows followers; grey nodes have no ties",
        fontsize=10,
    )
    return ax


def _lay_out(links: "nx.Graph[int]", islands: list[list[int]], seed: int) -> NDArray[np.float64]:
    radii = np.sqrt([len(each) for each in islands])
    angles = 2 * np.pi * (radii.cumsum() - radii / 2) / radii.sum()
    ring = max(radii.sum() / 2.6, 1.3 * radii.max())
    places = np.empty((len(links), 2))
    for members, radius, angle in zip(islands, radii, angles, strict=True):
        local = nx.spring_layout(links.subgraph(members), k=2 / radius, scale=radius, seed=seed)
        centre = ring * np.array([np.sin(angle), np.cos(angle)])
        places[members] = centre + [local[node] for node in members]
    return places
