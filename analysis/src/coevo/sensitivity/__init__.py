"""Which parameters an outcome depends on: Morris and Sobol indices, through SALib."""

from coevo.sensitivity.analysis import sensitivity, write_design

__all__ = ["sensitivity", "write_design"]
