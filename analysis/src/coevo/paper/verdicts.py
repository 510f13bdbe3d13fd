"""A paper's claim, our estimate of the same thing, and the rule that compares them."""

import math
from typing import NamedTuple

from coevo.text import show_number

EFFECT_TOLERANCE = 0.5
LEVEL_TOLERANCE = 0.1

RULE = f"""\
Each claim has a band of values that would agree with it. For an effect or a correlation, that is
the paper's figure ± {EFFECT_TOLERANCE:.0%} of it, and for a level ± {LEVEL_TOLERANCE:.0%}. \
For a bound or a direction, it is
all that the words allow. The verdict is the first row that fits our 95% interval.

| Verdict | Our interval |
|---|---|
| fitted | Is of a figure to which the defaults were fitted, so agreement shows nothing. |
| reproduced | Lies wholly inside the band. |
| same sign | Is of an effect or a correlation, and lies wholly on the paper's side of zero. |
| not reproduced | Lies wholly outside the band. |
| undecided | Does none of these, or could not be computed. |"""
VERDICTS = ("reproduced", "same sign", "not reproduced", "undecided", "fitted")


class Estimate(NamedTuple):
    """A value and the ends of its 95% interval."""

    value: float
    low: float
    high: float


class Claim(NamedTuple):
    """Make one with `effect`, `level` or `bound`. `sign` is 0 unless the claim is an effect."""

    text: str
    paper: str
    ours: Estimate
    band: tuple[float, float]
    percent: bool = False
    sign: float = 0
    fitted: bool = False

    @classmethod
    def effect(cls, text: str, paper: float, ours: Estimate, *, percent: bool = True) -> "Claim":
        """A change or a correlation of a stated size."""
        shown = (
            show_number(paper, True, signed=True) if percent else f"{paper:+g}".replace("-", "−")
        )
        band = _around(paper, EFFECT_TOLERANCE)
        return cls(text, shown, ours, band, percent, math.copysign(1, paper))

    @classmethod
    def level(cls, text: str, paper: float, ours: Estimate, *, fitted: bool = False) -> "Claim":
        """A stated value of a metric."""
        return cls(text, f"{paper:g}", ours, _around(paper, LEVEL_TOLERANCE), fitted=fitted)

    @classmethod
    def bound(
        cls,
        text: str,
        paper: str,
        ours: Estimate,
        *,
        at_least: float = -math.inf,
        at_most: float = math.inf,
        percent: bool = False,
    ) -> "Claim":
        """A limit or a direction, in the paper's words. A value on the limit does not pass it."""
        return cls(text, paper, ours, (at_least, at_most), percent)

    @property
    def verdict(self) -> str:
        """The outcome of RULE."""
        (_, low, high), (least, most) = self.ours, self.band
        if self.fitted:
            return "fitted"
        if least < low and high < most:
            return "reproduced"
        if self.sign * low > 0 and self.sign * high > 0:
            return "same sign"
        return "not reproduced" if high <= least or low >= most else "undecided"


def _around(figure: float, tolerance: float) -> tuple[float, float]:
    return figure - abs(figure) * tolerance, figure + abs(figure) * tolerance
