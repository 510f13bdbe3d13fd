"""Time PyTorch Geometric's epoch of the recognition model's gnn, for bench_recognition.py.

Usage: `gnn_peer.py FOLDER`. It reads FOLDER/graph.npz, writes the same problem to
FOLDER/problem.bin for coevo, and prints each way's least seconds and fifth training loss as JSON.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import torch
import torch_geometric

from fixtures.gat.make import save
from fixtures.gnn.make import HEARD, LINKS, Network, Problem


def time_epochs(epochs):
    seconds, losses = [], []
    for _ in range(10):
        start = time.process_time()
        losses.append(next(epochs)[-1])
        seconds.append(time.process_time() - start)
    return min(seconds), losses[4]


def edges_into(problem, **targets):
    """The relations into these kinds of node, cut down to the edges that end in the given ones."""
    edges = {
        relation: (problem.edges[relation], nodes)
        for kind, nodes in targets.items()
        for relation in HEARD[kind]
    }
    return {name: ends[:, torch.isin(ends[1], nodes)] for name, (ends, nodes) in edges.items()}


def main(folder):
    graph = np.load(folder / "graph.npz")
    links = [graph[name] for _, name, _ in LINKS]
    pairs = [graph["training"], graph["validation"]]
    problem = Problem(graph["counts"], links, graph["members"], pairs)
    warnings.filterwarnings("ignore", "There exist node types")  # pruning leaves them out
    whole, pruned = Network(), Network(("author", "paper"), ("author",))
    pruned.load_state_dict(whole.state_dict(), strict=False)
    save(folder / "problem", problem.arrays(whole))
    members = torch.tensor(problem.members)
    second = edges_into(problem, author=members)
    first = edges_into(problem, author=members, paper=torch.cat(list(second.values()), 1)[0])
    ways = {
        "whole graph": time_epochs(problem.epochs(whole, problem.edges, problem.edges)),
        "pruned to the edges that matter": time_epochs(problem.epochs(pruned, first, second)),
    }
    print(json.dumps({"version": torch_geometric.__version__, "ways": ways}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
