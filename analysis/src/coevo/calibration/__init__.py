"""Fit the platform model's parameters to what is known of a real platform."""

from coevo.calibration.fitting import Calibration, calibrate
from coevo.calibration.validation import distributions, ks_distances

__all__ = ["Calibration", "calibrate", "distributions", "ks_distances"]
