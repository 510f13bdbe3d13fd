"""Fixtures for every Python test."""

import pytest

from support import SHARED_DATA


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data sets, which is not part of the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip(f"the data sets are absent: {SHARED_DATA}")
    return SHARED_DATA
