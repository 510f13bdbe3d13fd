# The paper's three factors fully crossed, which shows their interactions too.
seeds: 10
grid:
  t_activate: [10, 25, 40]
  enthusiast_ratio: [0.2, 0.5, 0.8]
  r_explore: [0.1, 0.2, 0.3]
