# A small sweep, to try an installation.
seeds: 5
grid:
  recommender: [none, gat]
  t_activate: [10, 40]
