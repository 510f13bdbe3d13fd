"""Print the benchmark table: all of it, or the parts named on the command line."""

import importlib
import sys
from contextlib import redirect_stdout
from pathlib import Path

parts = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
if unknown := set(sys.argv[1:]) - set(parts):
    sys.exit(f"no such benchmark: {', '.join(sorted(unknown))}; there are {', '.join(parts)}")

print("| Measured | coevo | Peer | Ratio | Target |\n|---|---|---|---|---|")
for part in sys.argv[1:] or parts:
    with redirect_stdout(sys.stderr):
        rows = list(importlib.import_module(f"bench.bench_{part}").measure())
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
