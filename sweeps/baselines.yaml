# The paper's four recommenders, and its three ablations each with and without one.
seeds: 20
experiments:
  recommenders:
    grid:
      recommender: [none, random, similarity, gat]
  ablations:
    points:
      - {homophily: true} # nothing taken away
      - {homophily: false}
      - {discovery_rate: 0}
      - {explore_share: 0}
    grid:
      recommender: [none, gat]
