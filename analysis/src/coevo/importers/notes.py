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

    def dropped(self, what: str, examples: "Sequence[object] | pd.Index[Any]") -> None:
        """Note dropped things, and name the first few so that the user can look at them."""
        if len(examples):
            named = ", ".join(map(str, examples[:3])) + (", ..." if len(examples) > 3 else "")
            self.append(f"dropped {what}: {len(examples):,} ({named})")
