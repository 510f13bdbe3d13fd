"""The platform's attention layers on Cora, where the GAT paper reports 83.0%."""

import statistics

import pandas as pd
import pytest

from support import BUILD, run_coevo

SPLITS = {"train": 0, "val": 1, "test": 2}


@pytest.mark.long
def test_mean_accuracy_over_ten_seeds(shared_data):
    nodes = pd.read_table(shared_data / "cora/nodes.tsv")
    edges = pd.read_table(shared_data / "cora/edges.tsv")
    splits = nodes.split.map(SPLITS).fillna(len(SPLITS)).astype(int)
    assert list(splits.value_counts().sort_index()[:3]) == [140, 500, 1000]
    lines = [f"{len(nodes)} 1433 {nodes.label.nunique()} {len(edges)}"]
    for label, split, features in zip(nodes.label, splits, nodes.features, strict=True):
        lines.append(f"{label} {split} {len(features.split())} {features}")
    lines += [f"{u} {v}" for u, v in edges.to_numpy()]

    done = run_coevo(10, program=BUILD / "tests/tools/cora", input="\n".join(lines), timeout=3600)
    accuracies = [float(word) for word in done.stdout.split()]
    print(f"{statistics.mean(accuracies):.2%} ± {statistics.stdev(accuracies):.2%}", accuracies)
    assert len(accuracies) == 10
    assert statistics.mean(accuracies) >= 0.815
