# coevo sensitivity sweeps/studies/screening.yaml
#
# Which of the behavioural parameters matter to a platform with a feed?
base: {recommender: similarity, t_activate: 10, measure_every: 50}
vary:
  tau: [0.4, 0.6]
  beta_minus: [1, 2.5]
  enthusiast_ratio: [0.2, 0.8]
  r_explore: [0.1, 0.3]
  recommended_share: [0.1, 0.6]
  discovery_rate: {from: 0.005, to: 0.1, log: true}
metrics: [transitivity, retention, content_diversity]
method: morris
