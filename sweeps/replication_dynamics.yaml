# Convergence, local stability and the collapse of satisfaction, for `make paper`.
seeds: 20
experiments:
  convergence:
    base: {steps: 200}
    grid:
      recommender: [none, gat]
  # Small pushes to the starting state, at the default reactance and past the paper's bound of 1.8.
  stability:
    seeds: 10
    base: {steps: 200, measure_every: 200}
    grid:
      beta_minus: [1.2, 2]
      initial_satisfaction: [0.48, 0.52]
      initial_follows: [2.5, 2.7]
  reactance:
    base: {steps: 100, measure_every: 100}
    grid:
      beta_minus: [1.2, 1.8, 2, 3, 4, 6, 8, 12, 20, 50]
      recommender: [none, gat]
