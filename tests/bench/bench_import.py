"""From an edge list to its metrics, against reading it with NetworkX."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from bench import Row, duration, timed
from support import SHARED_DATA, run_coevo

NETWORKX = "import networkx as nx, sys; nx.read_edgelist(sys.argv[1], create_using=nx.DiGraph)"


def measure():
    with tempfile.TemporaryDirectory() as folder:
        edges, graph = Path(folder, "edges.txt"), Path(folder, "graph.h5")
        np.savetxt(edges, np.random.default_rng(0).integers(10**5, size=(10**6, 2)), "user%d")
        ours, _ = timed(run_coevo, "import", "network", edges, "-o", graph)
        peer, _ = timed(subprocess.run, [sys.executable, "-c", NETWORKX, edges], check=True)
        ratio = f"{peer / ours:.1f}×"
        yield Row("Import a million ties", duration(ours), f"NetworkX {duration(peer)}", ratio)

        crawl = SHARED_DATA / "mastodon-2024" / "ma.csv.gz"
        if crawl.exists():
            importing, _ = timed(run_coevo, "import", "network", crawl, "-o", graph)
            measuring, _ = timed(run_coevo, "measure", graph)
            both = duration(importing + measuring)
            yield Row("Import and measure a 54,285-user crawl", both, target="seconds")
