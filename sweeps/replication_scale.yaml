# The timing effect from 100 to 10,000 users, for `make paper`. Larger platforms vary less between
# seeds, so they need fewer. An activation at 25 gives the scaling laws.
base: {measure_every: 50}
experiments:
  small:
    seeds: 200
    base: {n_users: 100}
    points: &arms
      - {recommender: none}
      - {t_activate: 10}
      - {t_activate: 25}
      - {t_activate: 40}
  medium:
    seeds: 20
    grid:
      n_users: [500, 1000]
    points: *arms
  large:
    seeds: 10
    grid:
      n_users: [5000, 10000]
    points: *arms
