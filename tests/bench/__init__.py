"""Benchmarks against peers. Each bench_*.py has a `measure()` that yields rows of one table."""

from typing import NamedTuple


class Row(NamedTuple):
    """One comparison, or with only `what` and `ours` one figure. Values carry their units."""

    what: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
