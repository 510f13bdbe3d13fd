# coevo calibrate sweeps/studies/table2.yaml
#
# Fits the Mastodon column of Table 2 in Koley and Digrajkar, arXiv 2512.10106, from starting
# values that are poor on purpose, and compares the fit with the Bluesky column.
base: {n_users: 500}
fit:
  initial_follows: {from: 1, to: 8, start: 7}
  group_size: {from: 5, to: 60, log: true, start: 50}
  group_bias: {from: 0.2, to: 1, start: 0.3}
  prominence_spread: {from: 0.2, to: 2.5, start: 0.4}
  follow_back_rate: {from: 0, to: 1, start: 0.1}
  discovery_rate: {from: 0.002, to: 0.2, log: true, start: 0.1}
  tau: {from: 0.3, to: 0.7, start: 0.35}
  beta_minus: {from: 0.5, to: 4, start: 3.5}
  like_scale: {from: 0.05, to: 0.8, start: 0.7}
  share_threshold: {from: -0.02, to: 0.06, start: -0.01}
targets:
  clustering: 0.230
  path_length: 3.7
  reciprocity: 0.370
  assortativity: -0.118
  retention: 0.832
  engagement_rate: 0.152
  viral_coefficient: 0.435
held_out:
  clustering: 0.219
  path_length: 3.6
  reciprocity: 0.336
  assortativity: -0.112
  retention: 0.812
  engagement_rate: 0.139
  viral_coefficient: 0.408
