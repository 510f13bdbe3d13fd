"""The scorecard's rule."""

import math

import pytest

from coevo.paper.verdicts import Claim, Estimate


def between(low, high):
    return Estimate((low + high) / 2, low, high)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (Claim.effect("", -0.10, between(-0.14, -0.06)), "reproduced"),
        (Claim.effect("", -0.10, between(-0.16, -0.08)), "same sign"),
        (Claim.effect("", -0.10, between(-0.02, -0.01)), "same sign"),
        (Claim.effect("", -0.10, between(0.20, 0.30)), "not reproduced"),
        (Claim.effect("", -0.10, between(-0.04, 0.01)), "not reproduced"),
        (Claim.effect("", -0.10, between(-0.12, 0.01)), "undecided"),
        (Claim.effect("", -0.10, Estimate(-0.10, math.nan, math.nan)), "undecided"),
        (Claim.level("", 0.5, between(0.46, 0.54)), "reproduced"),
        (Claim.level("", 0.5, between(0.53, 0.57)), "undecided"),
        (Claim.level("", 0.5, between(0.88, 0.90)), "not reproduced"),
        (Claim.level("", 0.5, between(0.50, 0.50), fitted=True), "fitted"),
        (Claim.bound("", "", between(0.01, 9.0), at_least=0), "reproduced"),
        (Claim.bound("", "", between(-0.01, 9.0), at_least=0), "undecided"),
        (Claim.bound("", "", between(0.0, 0.0), at_least=0), "not reproduced"),
    ],
)
def test_the_rule(claim, verdict):
    assert claim.verdict == verdict
