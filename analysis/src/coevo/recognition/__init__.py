"""Results of the recognition model. The manual is docs/recognition.md."""

from coevo.recognition.plots import plot_matrix, plot_power, plot_rates
from coevo.recognition.tables import detectable, matrix, rates, verdicts

__all__ = ["detectable", "matrix", "plot_matrix", "plot_power", "plot_rates", "rates", "verdicts"]
