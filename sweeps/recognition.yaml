# The truth x hypothesis matrix of Guidotti et al. (arXiv 2504.11000), a verdict on the corpus's real
# pairs, and how small an effect that verdict could have seen. It uses a generated corpus unless it
# is given one:  coevo run sweeps/recognition.yaml --set corpus=papers.h5 --set year=2012
model: recognition
experiments:
  matrix:
    seeds: 20
    grid:
      truth: [none, top_paper, top_paper_topic, lightgcn]
  real:
    seeds: 5
    base: {truth: real}
  power:
    seeds: 10
    grid:
      truth: [top_paper, top_paper_topic, lightgcn]
      exposure_scale: [0.15, 0.3, 0.5, 0.75, 1]
