# The 18 configurations of Koley and Digrajkar (arXiv 2512.10106): four experiments that each vary
# one thing, or two, around the defaults. `coevo params` lists every parameter.
seeds: 10
experiments:
  activation:
    grid:
      t_activate: [10, 25, 40]
  composition:
    grid:
      enthusiast_ratio: [0.2, 0.5, 0.8]
  exploration:
    grid:
      r_explore: [0.1, 0.2, 0.3]
  scale:
    grid:
      n_users: [50, 100, 500]
      content_ratio: [2, 5, 10]
