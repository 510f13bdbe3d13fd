"""Read ties and users from GraphML."""

from pathlib import Path
from xml.etree.ElementTree import ParseError

import networkx as nx
import pandas as pd

from coevo.errors import InputError
from coevo.importers.files import compose
from coevo.importers.notes import Notes
from coevo.importers.table import Table


def read_graphml(path: Path, notes: Notes) -> tuple[pd.DataFrame, Table]:
    """The ties as `read_edges` gives them, and the nodes with their attributes as a table."""
    try:
        graph = nx.relabel_nodes(nx.read_graphml(path, force_multigraph=True), compose)
    except (ParseError, nx.NetworkXError, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not GraphML that can be read: {error}") from error
    if not graph.number_of_edges():
        raise InputError(f"{path} has no edges")
    kind = "directed" if graph.is_directed() else "undirected"
    notes.append(f"read {path.name}: {len(graph):,} nodes, {len(graph.edges):,} {kind} edges")
    ties = pd.DataFrame(list(graph.edges()), columns=["follower", "followee"])

    defaults = graph.graph.get("node_default", {})
    nodes = pd.DataFrame(
        {name: str(value).strip() for name, value in {**defaults, **data, "user": user}.items()}
        for user, data in graph.nodes(data=True)
    ).fillna("")
    cells = pd.DataFrame(nodes.to_numpy(), index=range(1, len(nodes) + 1), dtype=str)
    return ties.assign(mutual=not graph.is_directed()), Table(path, cells, list(nodes.columns))
