"""Statistics of sweeps. All count a shared run once, pool only when asked, and resample seeds."""

from coevo.stats.effects import effect, seeds_needed, versus_baseline
from coevo.stats.levels import means, trajectory

__all__ = ["effect", "means", "seeds_needed", "trajectory", "versus_baseline"]
