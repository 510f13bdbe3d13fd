"""Print PyTorch Geometric's best time for a LightGCN update on the edges that lightgcn.c wrote."""

import json
import sys
import time
import warnings

import numpy as np
import torch
import torch_geometric
from torch_geometric.nn import LightGCN
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import to_torch_csr_tensor, to_undirected

BATCH = 8192
warnings.filterwarnings("ignore", "Sparse")

edges = torch.tensor(np.fromfile(sys.argv[1], np.int32).reshape(-1, 2).T).long()
users = int(edges[0].max()) + 1
edges[1] += users
nodes = int(edges.max()) + 1
# The graph is normalised once, not at every call.
index, norms = gcn_norm(to_undirected(edges), num_nodes=nodes, add_self_loops=False)


def time_update(graph, weights, prepare=lambda function: function):
    model = LightGCN(nodes, 64, 2, normalize=False)
    adam = torch.optim.Adam(model.parameters(), 0.02, fused=True)

    @prepare
    def loss_of(pairs):
        return model.recommendation_loss(*model(graph, pairs, weights).chunk(2), lambda_reg=0)

    seconds = []
    for _ in range(12):
        start = time.process_time()
        pairs = edges[:, torch.randint(edges.shape[1], (BATCH,))].repeat(1, 2)
        pairs[1, BATCH:] = torch.randint(users, nodes, (BATCH,))
        adam.zero_grad()
        loss_of(pairs).backward()
        adam.step()
        seconds.append(time.process_time() - start)
    return min(seconds)


ways = {
    "edge list": time_update(index, norms),
    "sparse rows": time_update(to_torch_csr_tensor(index, norms, nodes), None),
    "compiled": time_update(index, norms, torch.compile),
}
print(json.dumps({"version": torch_geometric.__version__, "ways": ways}))
