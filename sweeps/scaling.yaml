# Does the timing effect last as the platform grows?
seeds: 10
grid:
  n_users: [100, 500, 1000, 5000, 10000]
  t_activate: [10, 40]
