# Where recognition is hard: the truth is not among the hypotheses, or the auditor can only train a
# twin of it. Give it a corpus as for recognition.yaml.
model: recognition
seeds: 20
experiments:
  outside:
    grid:
      truth: [recent_topic, coauthor_feed]
  twin:
    base: {truth: lightgcn, known_lists: false}
