# The matrix and the real pairs of recognition.yaml with the paper's user model, which costs about
# 40 times as much. Give it a corpus in the same way.
model: recognition
seeds: 5
base: {user_model: gnn}
grid:
  truth: [real, none, top_paper, top_paper_topic, lightgcn]
