"""Print the short table of results with which `make run` ends."""

import sys

import coevo

METRICS = ["transitivity", "modularity", "engagement_rate", "content_diversity"]


def main(path: str) -> None:
    """Print each configuration's means, with only the parameters that its experiment varies."""
    results = coevo.open(path)
    shown = [name for name in METRICS if name in results] or list(map(str, results.data_vars))[:4]
    for name, runs in coevo.table(results, shown).groupby("experiment", sort=False):
        varied = [column for column in coevo.varied(results) if runs[column].nunique() > 1]
        means = runs.groupby(varied or ["config"], sort=False)[shown].mean().round(3)
        print(f"\n{name}: means of {runs['seed'].nunique()} seeds at the last step")
        print(means.reset_index().to_string(index=False))
    print(f"\nThe results are in {path}\n")


if __name__ == "__main__":
    main(sys.argv[1])
