"""A run's final network."""

import json
import tempfile
from pathlib import Path
from typing import TypeAlias

import networkx as nx
import numpy as np
import xarray as xr

from coevo.errors import CoevoError, InputError
from coevo.file import DONE, FAILED, ResultsFile
from coevo.program import PathLike, call

Network: TypeAlias = "nx.DiGraph[int]"


def network(results: PathLike | xr.Dataset, run: int, *, replay: bool = False) -> Network:
    """Who follows whom at the end of a run: as stored, or else by repeating the run.

    Only a replay gives the nodes their attributes, and `replay=True` asks for one. A replay that
    differs from the stored results is refused.
    """
    path = results.attrs["source"] if isinstance(results, xr.Dataset) else results
    with ResultsFile(path) as file:
        row = _finished_row(file, int(run))
        saved = file.root.get("saved_networks")
        if replay or saved is None or saved["node_count"][row] < 0:
            return _replay(file.path, int(run))
        start = saved["edge_start"][row]
        graph: Network = nx.DiGraph()
        graph.add_nodes_from(range(saved["node_count"][row]))
        graph.add_edges_from(saved["edges"][start : start + saved["edge_count"][row]].tolist())
        return graph


def _finished_row(file: ResultsFile, run: int) -> int:
    runs = file.column("run")
    rows = np.flatnonzero(runs == run)
    if not len(rows):
        raise InputError(f"{file.path} has no run {run}; its runs are {runs[0]} to {runs[-1]}")
    if (status := file.status[rows[0]]) != DONE:
        state = "failed" if status == FAILED else "is still pending"
        raise InputError(f"run {run} of {file.path} {state}")
    return int(rows[0])


def _replay(path: PathLike, run: int) -> Network:
    with tempfile.TemporaryDirectory() as folder:
        options = "--run", run, "-o", folder, "--only-network", "--json"
        outcome = json.loads(call("replay", path, *options))
        if outcome["verdict"] != "match":
            raise CoevoError(outcome["explanation"])
        return nx.DiGraph(nx.read_graphml(Path(folder, "network.graphml"), node_type=int))
