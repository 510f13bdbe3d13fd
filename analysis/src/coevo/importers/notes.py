"""An import's account of what it read and what it dropped."""

from collections.abc import Sequence
from typing import Any

import pandas as pd


class Notes(list[str]):
    """Lines for the user, in the order that things happened."""

    def tally(self, verb: str, amount: int, what: str) -> None:
        """Note something that was done `amount` times, unless that is never."""
        if amount:
            self.append(f"{verb} {what}: {amount:,}")

    def name(self, verb: str, what: str, examples: "Sequence[object] | pd.Index[Any]") -> None:
        """Note what was done to some things, and name the first few for the user to look at."""
        if len(examples):
            named = ", ".join(map(str, examples[:3])) + (", ..." if len(examples) > 3 else "")
            self.append(f"{verb} {what}: {len(examples):,} ({named})")
