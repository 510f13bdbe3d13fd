# coevo import network EDGES --sample 500 -o sweeps/studies/sample.h5
# coevo calibrate sweeps/studies/graph.yaml
#
# Fits the generated network, after 50 steps with no feed, to the structure of a real one.
graph: sample.h5
fit:
  initial_follows: {from: 1, to: 30, log: true}
  group_size: {from: 5, to: 250, log: true}
  group_bias: [0, 1]
  prominence_spread: [0.2, 3]
  follow_back_rate: [0, 1]
  discovery_rate: {from: 0.002, to: 0.5, log: true}
targets:
  mean_degree: graph
  clustering: graph
  path_length: graph
  reciprocity: graph
  assortativity: graph
held_out:
  transitivity: graph
  modularity: graph
  follower_gini: graph
search: {fits: 1}
