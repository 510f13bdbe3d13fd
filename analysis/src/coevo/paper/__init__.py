"""`make paper`: the experiments, figures and claims of the papers, put to the test."""
