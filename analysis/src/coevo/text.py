"""Levels, numbers and intervals as people read them."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

MISSING = "–"


def show_level(level: Any) -> str:
    """A level as a person would type it in a sweep file."""
    if isinstance(level, bool | np.bool_):
        return str(level).lower()
    return f"{level:.6g}" if isinstance(level, float) else str(level) or '""'


def show_setting(setting: Mapping[Any, Any]) -> str:
    """Parameters and their levels, such as `n_users = 50, recommender = gat`."""
    return ", ".join(f"{name} = {show_level(level)}" for name, level in setting.items())


def show_change(parameter: str, first: Any, second: Any) -> str:
    """A comparison, such as `t_activate 10 → 40`."""
    return f"{parameter} {show_level(first)} → {show_level(second)}"


def show_count(count: int, noun: str) -> str:
    """`1 run`, or `2,000 runs`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def show_names(names: Iterable[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def show_number(value: float, percent: bool = False, *, signed: bool = False) -> str:
    """Three significant digits, a whole number or a percentage, with a true minus sign."""
    if not math.isfinite(value):
        return MISSING
    sign = "+" if signed and value else ""
    if percent:
        shown = f"{value:{sign}.1%}"
    elif abs(value) >= 99.95 or value == int(value):
        shown = f"{value + 0:{sign},.0f}"
    else:
        shown = f"{value:{sign}#.3g}"
    return shown.replace("-", "−")


def show_interval(
    value: float, low: float, high: float, percent: bool = False, *, signed: bool = False
) -> str:
    """`value [low, high]`, or the value alone if it has no interval."""
    middle, *ends = (show_number(each, percent, signed=signed) for each in (value, low, high))
    return middle if MISSING in ends else f"{middle} [{', '.join(ends)}]"
