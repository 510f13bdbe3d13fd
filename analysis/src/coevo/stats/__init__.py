"""Statistics of sweeps. All count a shared run once, pool only when asked, and resample seeds."""

from coevo.stats.anova import factorial
from coevo.stats.association import correlations
from coevo.stats.curves import scaling, threshold, trends
from coevo.stats.dynamics import convergence, stability
from coevo.stats.effects import effect, seeds_needed, versus_baseline
from coevo.stats.levels import means, trajectory
from coevo.stats.pathways import mediation

__all__ = [
    "convergence",
    "correlations",
    "effect",
    "factorial",
    "means",
    "mediation",
    "scaling",
    "seeds_needed",
    "stability",
    "threshold",
    "trajectory",
    "trends",
    "versus_baseline",
]
