"""Fixtures for the tests of the Python package."""

import os
import sys

import numpy as np
import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
