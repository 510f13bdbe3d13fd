# The experiments of Koley and Digrajkar (arXiv 2512.10106) on up to 500 users, each with an arm
# that has no recommender. `make paper` runs this and the two other replication sweeps.
seeds: 200
experiments:
  activation:
    grid:
      t_activate: [10, 25, 40]
      recommender: [none, random, similarity, gat]
  composition:
    grid:
      enthusiast_ratio: [0.2, 0.5, 0.8]
      recommender: &arms [none, gat]
  exploration:
    grid:
      r_explore: [0.1, 0.2, 0.3]
      recommender: *arms
  scale:
    seeds: 20
    grid:
      n_users: [50, 100, 500]
      content_ratio: [2, 5, 10]
      recommender: *arms
  composition_by_size:
    seeds: 30
    grid:
      n_users: [50, 500]
      enthusiast_ratio: [0.2, 0.8]
      recommender: *arms
  table2:
    seeds: 20
    base: {n_users: 500}
    grid:
      recommender: [none, similarity, gat]
  ablations:
    seeds: 100
    points:
      - {homophily: true} # nothing taken away
      - {homophily: false}
      - {discovery_rate: 0}
      - {explore_share: 0}
    grid:
      recommender: *arms
  retraining:
    seeds: 100
    grid:
      retrain_every: [0, 5]
  heterogeneity:
    seeds: 100
    base: {post_rate_spread: 1} # the paper gives no figure
    grid:
      t_activate: [10, 40]
      recommender: *arms
  # Our control: a GAT that keeps its random starting weights.
  training:
    seeds: 100
    grid:
      gat_learning_rate: [0, 0.001]
  # Our control: long enough for a late feed to run for the 41 steps that an early one gets.
  equal_exposure:
    seeds: 100
    base: {steps: 80, measure_every: 10}
    grid:
      t_activate: [10, 40]
      recommender: *arms
