"""Fixtures for the tests that drive the program."""

import pytest

from toy import Lab


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)
