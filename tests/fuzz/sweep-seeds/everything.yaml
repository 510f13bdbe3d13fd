model: every_type
seeds: [1, 2]
save: [network]
base: &shared {n_users: 1_000, network: "a.h5", noisy: true}
experiments:
  a:
    seeds: {from: 3, to: 5}
    points: [{<<: [*shared], rule: none}, {network: null}]
    grid: {tau: {from: 0.1, to: 0.3, step: 1e-1}, steps: [1, 2]}
    exclude:
      - tau: 0.3
  b:
    sample:
      {method: lhs, count: 7, block: 3, seed: 1, ranges: {steps: [1, 9], rate: {from: 1, to: 9, log: yes}}}
