"""Read, test and draw the results of coevo parameter sweeps. The manual is docs/analysis.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coevo.errors import CoevoError, IncompleteWarning, InputError, StoppedError

if TYPE_CHECKING:
    from coevo import plots, recognition, stats
    from coevo.design import select, varied
    from coevo.engine import run
    from coevo.networks import network
    from coevo.results import failures, open
    from coevo.stats.effects import effect
    from coevo.tables import export, grid, table

__all__ = [
    "CoevoError",
    "IncompleteWarning",
    "InputError",
    "StoppedError",
    "effect",
    "export",
    "failures",
    "grid",
    "network",
    "open",
    "plots",
    "recognition",
    "run",
    "select",
    "stats",
    "table",
    "varied",
]

# The libraries behind these take seconds to import, so each waits until it is used.
_HOMES = {
    "effect": "stats.effects",
    "export": "tables",
    "failures": "results",
    "grid": "tables",
    "network": "networks",
    "open": "results",
    "run": "engine",
    "select": "design",
    "table": "tables",
    "varied": "design",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"coevo.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"coevo.{name}")
    raise AttributeError(f"module 'coevo' has no attribute {name!r}", name=name)


def __dir__() -> list[str]:
    return __all__
