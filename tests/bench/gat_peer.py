"""Time PyTorch Geometric on the training cycles that gat.c exported, and print the times as JSON.

Usage: gat_peer.py FOLDER... The peer gets every advantage we know of. Each layer works only on the
edges that its outputs need, self-loops are in place, the validation subgraph is cut once a cycle,
Adam is fused, and the faster of eager and compiled counts. Compiling is not timed.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
import torch_geometric
from torch.nn import functional
from torch_geometric.nn import GATConv

TOPICS, STRIDE, HEADS, WIDTH, DROPOUT, BATCH = 30, 32, 8, 64, 0.3, 128


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = (
            GATConv(inputs, WIDTH // HEADS, HEADS, dropout=DROPOUT, add_self_loops=False)
            for inputs in (TOPICS, WIDTH)
        )

    def load(self, flat):
        """From coevo's flat, head-minor layout."""
        order = np.arange(WIDTH).reshape(-1, HEADS).T.ravel()
        rows = torch.tensor(flat.reshape(-1, WIDTH)[:, order])
        parts = [(self.first, rows[: TOPICS + 3], np.arange(TOPICS))]
        for layer, own, inputs in [*parts, (self.second, rows[TOPICS + 3 :], order)]:
            layer.lin.weight.data.copy_(own[inputs].T)
            for weight, row in zip(
                (layer.att_src, layer.att_dst, layer.bias), own[-3:], strict=True
            ):
                weight.data.copy_(row.view_as(weight))

    def forward(self, features, first_edges, second_edges, hidden_count, users, items, labels):
        hidden = functional.elu(self.first(features, first_edges)[:hidden_count])
        outputs = self.second(functional.dropout(hidden, DROPOUT, self.training), second_edges)
        scores = (outputs[users] * outputs[items]).sum(1)
        return functional.binary_cross_entropy_with_logits(scores, labels)


class Cycle:
    def __init__(self, path):
        words, arrays = np.fromfile(path, np.int32), []
        while words.size:
            array, words = np.split(words[1:], [words[0]])
            arrays.append(array)
        (self.epochs, self.users, positives), self.offsets, self.sources = arrays[:3]
        self.training, held = (array.reshape(-1, 2) for array in arrays[3:5])
        features, self.weights, (self.loss,) = (array.view(np.float32) for array in arrays[5:])
        self.features = torch.tensor(features.reshape(-1, STRIDE)[:, :TOPICS].copy())
        self.validation = self.two_hops(held, positives)
        self.random = np.random.default_rng(0)

    def two_hops(self, pairs, positives):
        """The network's arguments, with nodes numbered by their distance from the pairs."""
        numbers, hops, edges = np.full(len(self.features), -1), [], []

        def meet(nodes):
            met = np.zeros(len(numbers), bool)
            met[nodes] = True
            new = np.flatnonzero(met & (numbers < 0))
            numbers[new] = np.arange(len(new)) + sum(map(len, hops))
            hops.append(new)
            return numbers[nodes]

        users, items = torch.from_numpy(meet(pairs.T))
        for _ in range(2):
            starts = self.offsets[hops[-1]]
            degrees = self.offsets[hops[-1] + 1] - starts
            targets = np.repeat(numbers[hops[-1]], degrees)
            places = np.arange(len(targets)) + np.repeat(
                starts - degrees.cumsum() + degrees, degrees
            )
            edges.append(torch.from_numpy(np.stack([meet(self.sources[places]), targets])))
        features = self.features.index_select(0, torch.from_numpy(np.concatenate(hops)))
        labels = (torch.arange(len(pairs)) < positives).float()
        hidden_count = len(hops[0]) + len(hops[1])
        return features, torch.cat(edges, 1), edges[0], hidden_count, users, items, labels

    def batch(self):
        """Negatives are not checked against the user's interactions, which spares the peer time."""
        pairs = self.training[self.random.integers(len(self.training), size=BATCH)]
        items = self.random.integers(self.users, len(self.features), size=BATCH)
        return self.two_hops(np.concatenate([pairs, np.stack([pairs[:, 0], items], 1)]), BATCH)


def validate(model, cycle):
    model.eval()
    with torch.no_grad():
        return model(*cycle.validation).item()


def least_epoch_seconds(network, model, cycle, budget):
    network.load(cycle.weights)
    loss = validate(model, cycle)
    assert abs(loss - cycle.loss) < 1e-4 * loss, f"the peer's loss is {loss}, ours {cycle.loss}"
    adam, times = torch.optim.Adam(network.parameters(), 0.001, fused=True), []
    while len(times) < 2 or sum(times[1:]) < budget:
        start = time.process_time()
        model.train()
        adam.zero_grad()
        model(*cycle.batch()).backward()
        adam.step()
        validate(model, cycle)
        times.append(time.process_time() - start)
    return min(times)


def main():
    torch.set_num_threads(1)
    network = Network()
    models = {"eager": network, "compiled": torch.compile(network, dynamic=True, fullgraph=True)}
    result = {"version": f"{torch_geometric.__version__} on torch {torch.__version__}"}
    for folder in sys.argv[1:]:
        *earlier, last = map(Cycle, sorted(Path(folder).glob("*.bin")))
        times = {mode: least_epoch_seconds(network, models[mode], last, 0.5) for mode in models}
        mode = min(times, key=times.get)
        run = last.epochs * times[mode] + sum(
            cycle.epochs * least_epoch_seconds(network, models[mode], cycle, 0.1)
            for cycle in earlier
        )
        result[folder] = {"mode": mode, "epoch": times[mode], "run": run, **times}
    print(json.dumps(result))


main()
