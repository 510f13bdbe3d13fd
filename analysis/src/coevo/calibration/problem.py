"""A calibration file, checked."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coevo.importers.files import read_imported
from coevo.program import PathLike, call
from coevo.study import Floats, Section, Space, check_sweep, read_space

COUNTS = ("posts", "views", "likes", "shares", "follows", "unfollows")
RATES = {f"{count}_per_user_day": count for count in COUNTS}

_KEYS = ("base", "fit", "targets", "held_out", "graph", "compare", "steps_per_day", "tolerance")
_SEARCH_KEYS = ("fits", "generations", "seeds", "seed")
_SWEEP_SEEDS = 20
_MOST_SEEDS = 1000
_USERS_PER_TRIAL = 1000  # seeds × users: a mean's noise falls with both


@dataclass(frozen=True)
class Target:
    name: str
    value: float
    scale: float  # what an error is a share of


@dataclass(frozen=True)
class Search:
    fits: int
    generations: int
    seeds: float  # for each trial, rounded up; the later stages use multiples of it
    seed: int

    def seeds_times(self, multiple: int, least: int = 1) -> int:
        return max(math.ceil(self.seeds * multiple), least)


@dataclass(frozen=True)
class Problem:
    space: Space
    start: Floats  # positions in the ranges
    targets: Sequence[Target]
    held_out: Sequence[Target]
    graph: Path | None
    compare: Mapping[str, Any]
    steps_per_day: float
    tolerance: float
    search: Search

    def sweep(self, fits: Floats) -> dict[str, Any]:
        """The sweep that compares the options at each of these positions."""
        base = {name: value for name, value in self.space.base.items() if name not in self.compare}
        sweep = replace(self.space, base=base).sweep(
            list(map(self.space.point, fits)), _SWEEP_SEEDS
        )
        return sweep | {"grid": self.compare}


def read_problem(source: Mapping[str, Any] | PathLike) -> Problem:
    study = Section.load(source).allow([*_KEYS, "search"])
    space, graph = read_space(study, "fit", ["start"]), study.path("graph")
    space = replace(space, base=_complete_base(study.section("base"), space, graph))
    measured = _measure(graph) if graph else {}
    targets, held_out = (
        _read_targets(study.section(key), space, measured) for key in ("targets", "held_out")
    )
    if space.ranges and not targets:
        study.refuse("there are parameters to fit, and no targets")
    if not (targets or held_out or graph):
        study.refuse("there are no targets")
    tolerance = study.positive("tolerance", 0.03)
    if network := space.base.get("network"):
        _refuse_own_structure(study, targets, _measure(network), tolerance)
    problem = Problem(
        space,
        _read_start(study.section("fit"), space),
        targets,
        held_out,
        graph,
        _read_compare(study.section("compare"), space),
        study.positive("steps_per_day", 1),
        tolerance,
        _read_search(study, space),
    )
    check_sweep(study, problem.sweep(problem.start[None]))
    return problem


def _complete_base(fixed: Section, space: Space, graph: Path | None) -> dict[str, Any]:
    """Unless the file says otherwise: no feed, any feed from halfway, and the graph's size."""
    usual: dict[str, Any] = {"recommender": "none"}
    if "steps" in fixed.values:
        usual["t_activate"] = max(int(fixed.number("steps")) // 2, 1)
    if graph and not space.base.get("network"):
        usual["n_users"] = int(local_users(graph).sum())
    fitted = [each.name for each in space.ranges]
    return {name: usual[name] for name in usual if name not in fitted} | dict(space.base)


def local_users(graph: Path) -> NDArray[np.bool_]:
    """Which of a network file's users are measured."""
    return np.asarray(read_imported(graph, "network", "remote") == 0)


def _measure(graph: Path) -> dict[str, float]:
    values = json.loads(call("measure", graph, "--json"))
    return {name: value for name, value in values.items() if value is not None}


def _read_targets(section: Section, space: Space, measured: Mapping[str, float]) -> list[Target]:
    targets = []
    for name in section.allow([*space.outputs, *RATES], "metric").values:
        target = section.section(name, ["value"]).allow(["value", "scale"])
        if target.values.get("value") != "graph":
            value = target.number("value")
        elif name in measured:
            value = measured[name]
        else:
            target.refuse("the graph gives no such value" if measured else "no graph is named")
        if value == 0 and "scale" not in target.values:
            target.refuse(
                "an error cannot be a share of 0; write {value: 0, scale: A_TYPICAL_SIZE}"
            )
        targets.append(Target(name, value, target.positive("scale", abs(value))))
    return targets


def _refuse_own_structure(
    study: Section, targets: Sequence[Target], own: Mapping[str, float], tolerance: float
) -> None:
    """Judged by value, so that it holds for a copy of the graph and for numbers typed from it."""
    structure = [each for each in targets if each.name in own]
    if structure and all(abs(own[t.name] - t.value) <= tolerance * t.scale for t in structure):
        study.refuse(
            f"the starting network already has the target {', '.join(t.name for t in structure)}, "
            "so freezing every tie would fit it; fit rates such as follows_per_user_day or the "
            "structure of a later snapshot, and move these to held_out"
        )


def _read_start(fit: Section, space: Space) -> Floats:
    """Each parameter's `start`, else its default, else the middle of its range."""
    positions = []
    for each in space.ranges:
        bounds, default = fit.section(each.name, ("from", "to")), space.parameters[each.name]
        start = bounds.number("start", default["default"])
        inside = each.low <= start <= each.high
        if "start" in bounds.values and not inside:
            bounds.refuse("start must lie within the range")
        positions.append(each.position(start) if inside else 0.5)
    return np.array(positions)


def _read_compare(compare: Section, space: Space) -> Mapping[str, Any]:
    for each in space.ranges:
        if each.name in compare.values:
            compare.refuse(f"{each.name} is also fitted")
    feed = space.base["recommender"]
    feed = space.parameters["recommender"]["default"] if feed == "none" else feed
    return {"recommender": ["none", feed], **compare.allow(space.parameters, "parameter").values}


def _read_search(study: Section, space: Space) -> Search:
    search = study.section("search").allow(_SEARCH_KEYS)
    if network := space.base.get("network"):
        users = float(local_users(network).sum())
    else:
        usual = space.base.get("n_users", space.parameters["n_users"]["default"])
        users = study.section("base").positive("n_users", usual)
    seeds = search.positive("seeds", min(_USERS_PER_TRIAL / users, 4))
    if seeds > _MOST_SEEDS:  # the fresh seeds would reach those of the search
        search.refuse(f"seeds must be at most {_MOST_SEEDS}")
    return Search(
        search.count("fits", 3, 1, 100),
        search.count("generations", 20 + 2 * len(space.ranges), 1, 10_000),
        seeds,
        search.count("seed", 0, 0, 2**31),
    )
