"""What calibration and sensitivity analysis share: a file of fixed values and ranges, and running
the model at points within those ranges."""

import argparse
import json
import math
import os
import re
import shlex
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import xarray as xr
import yaml
from numpy.typing import NDArray

from coevo import engine
from coevo.atomic import replacing
from coevo.design import column
from coevo.errors import InputError, check_name
from coevo.options import at_least
from coevo.program import PathLike, call

Floats = NDArray[np.float64]
Point = dict[str, float]

_LAUNCHED_SIZES = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")
# PyYAML would take 010 for 8, 1:30 for 90 and 10.000 for 10. They are kept as text instead.
_AMBIGUOUS_NUMBER = re.compile(r"[-+]?(0\d+|\d+(:\d+)+|\d+\.000)")


class _Loader(yaml.SafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if isinstance(node, yaml.ScalarNode) and _AMBIGUOUS_NUMBER.fullmatch(node.value):
            return node.value
        return super().construct_object(node, deep)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value} is given twice", key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


@dataclass(frozen=True)
class Section:
    """A mapping from the user, whose values are checked as they are read."""

    values: Mapping[str, Any]
    place: str  # how messages name it
    folder: Path  # what its paths are relative to

    @staticmethod
    def load(source: Mapping[str, Any] | PathLike) -> "Section":
        """A YAML file, or the same content as a dict."""
        if isinstance(source, Mapping):
            return Section(source, "study", Path())
        try:
            with Path(source).open("rb") as file:
                values = yaml.load(file, _Loader)
        except yaml.YAMLError as error:
            raise InputError(f"{source}: {' '.join(str(error).split())}") from error
        if not isinstance(values, dict):
            raise InputError(f"{source} must be a YAML mapping, with lines of `key: value`")
        return Section(values, str(source), Path(source).parent)

    def refuse(self, problem: object) -> NoReturn:
        raise InputError(f"{self.place}: {problem}")

    def check(self, name: object, known: Iterable[object], kind: str) -> str:
        try:
            return check_name(str(name), known, kind)
        except InputError as error:
            self.refuse(error)

    def allow(self, known: Iterable[str], kind: str = "key") -> "Section":
        names = list(known)
        for name in self.values:
            self.check(name, names, kind)
        return self

    def section(self, key: str, short_form: Sequence[str] = ()) -> "Section":
        """A nested mapping, which may be written as only the values of the keys `short_form`."""
        values = self.values.get(key)
        if short_form and not isinstance(values, Mapping):
            listed = values if isinstance(values, list | tuple) else [values]
            if len(listed) != len(short_form):
                self.refuse(f"{key} must be [{', '.join(short_form)}], not {values!r}")
            values = dict(zip(short_form, listed, strict=True))
        if not isinstance(values, Mapping | None):
            self.refuse(f"{key} must be a mapping of `name: value`, not {values!r}")
        return Section(values or {}, f"{self.place}: {key}", self.folder)

    def number(self, key: str, default: float | None = None, *, whole: bool = False) -> float:
        value = self.values.get(key, default)
        if whole and _AMBIGUOUS_NUMBER.fullmatch(str(value)):
            self.refuse(f"{key}: {value!r} is ambiguous; write it in plain digits")
        try:
            if math.isfinite(number := float(str(value))):  # to PyYAML, 1e-3 is text
                return number
        except ValueError:
            pass
        self.refuse(f"{key} is missing" if value is None else f"{key} must be a number: {value!r}")

    def positive(self, key: str, default: float) -> float:
        if (number := self.number(key, default)) <= 0:
            self.refuse(f"{key} must be above 0")
        return number

    def count(self, key: str, default: int, least: int, most: int) -> int:
        number = self.number(key, default, whole=True)
        if not (number.is_integer() and least <= number <= most):
            self.refuse(f"{key} must be a whole number from {least:,} to {most:,}")
        return int(number)

    def path(self, key: str) -> Path | None:
        if not self.values.get(key):
            return None
        path = self.folder / str(self.values[key])
        if not path.is_file():
            self.refuse(f"{key}: there is no file {path}")
        return path.resolve()


@dataclass(frozen=True)
class Range:
    """The values that a parameter may take, laid out along positions from 0 to 1."""

    name: str
    low: float
    high: float
    whole: bool = False
    log: bool = False

    def value(self, position: float) -> float:
        low, high = self._ends
        value = low * (high / low) ** position if self.log else low + (high - low) * position
        value = min(max(float(f"{value:.6g}"), self.low), self.high)
        return round(value) if self.whole else value

    def position(self, value: float) -> float:
        low, high = self._ends
        return math.log(value / low, high / low) if self.log else (value - low) / (high - low)

    @property
    def _ends(self) -> tuple[float, float]:
        # The first and last whole number get as long a stretch as those between.
        return self.low - self.whole / 2, self.high + self.whole / 2


@dataclass(frozen=True)
class Space:
    """A model with some parameters fixed and some free."""

    model: str
    parameters: Mapping[str, Mapping[str, Any]]  # from `coevo params`
    outputs: Sequence[str]  # from `coevo metrics`
    base: Mapping[str, Any]
    ranges: Sequence[Range]

    def point(self, positions: Iterable[float]) -> Point:
        pairs = zip(self.ranges, positions, strict=True)
        return {each.name: each.value(float(position)) for each, position in pairs}

    def sweep(self, points: Sequence[Point], seeds: int | Sequence[int]) -> dict[str, Any]:
        """A sweep of each point with each seed."""
        sweep = {"model": self.model, "seeds": seeds, "base": dict(self.base)}
        return sweep | {"points": list(points)} if self.ranges else sweep

    def locate(self, ds: xr.Dataset, points: Sequence[Point], seeds: Sequence[int]) -> NDArray[Any]:
        """The position in `ds` of each run, as [point, seed]. Equal points share their runs."""
        columns = [column(ds, name).tolist() for name in ("seed", *points[0])]
        rows = {key: row for row, key in enumerate(zip(*columns, strict=True))}
        return np.array([[rows[(seed, *point.values())] for seed in seeds] for point in points])


def read_space(study: Section, key: str, more_keys: Sequence[str] = ()) -> Space:
    """The study's `model` and `base`, and the ranges under `key`, which may have `more_keys`."""
    model = str(study.values.get("model", "platform"))
    parameters = {each["name"]: each for each in json.loads(call("params", model, "--json"))}
    tables = json.loads(call("metrics", model, "--json"))
    outputs = [each["name"] for each in tables["metrics"] + tables["quantities"]]
    fixed = study.section("base").allow(parameters, "parameter")
    base = {
        name: fixed.path(name) if parameters[name]["type"] == "file" else value
        for name, value in fixed.values.items()
    }
    free, ranges = study.section(key).allow(parameters, "parameter"), []
    for name in free.values:
        if name in base:
            free.refuse(f"{name} is also fixed in base")
        bounds = free.section(name, ("from", "to")).allow(["from", "to", "log", *more_keys])
        ranges.append(_read_range(bounds, parameters[name]))
    return Space(model, parameters, outputs, base, ranges)


def _read_range(bounds: Section, parameter: Mapping[str, Any]) -> Range:
    if parameter["type"] not in ("integer", "real"):
        bounds.refuse(f"a {parameter['type']} has no range; give it a value in base")
    least, most, whole = parameter["minimum"], parameter["maximum"], parameter["type"] == "integer"
    low, high = (bounds.number(end, whole=whole) for end in ("from", "to"))
    log = bounds.values.get("log", False)
    if not least <= low < high <= most:
        bounds.refuse(f"the range must rise, and lie within {least:g} to {most:g}")
    if whole and not (low.is_integer() and high.is_integer()):
        bounds.refuse("the ends must be whole numbers")
    if not isinstance(log, bool) or (log and low <= 0):
        bounds.refuse("log must be true or false, and true needs a range above 0")
    return Range(parameter["name"], low, high, whole, log)


def write_sweep(path: Path, sweep: Mapping[str, Any], comment: str) -> None:
    """Write a sweep file. One that is there and differs is kept, with .bak added to its name."""
    base = {
        name: os.path.relpath(value, path.parent.resolve()) if isinstance(value, Path) else value
        for name, value in sweep["base"].items()
    }
    text = yaml.safe_dump(
        engine.plain({**sweep, "base": base}),
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
        width=100,
    )
    content = f"# {comment}\n{text}".encode()
    with replacing(path) as draft:
        draft.write_bytes(content)
        if path.exists() and path.read_bytes() != content:
            path.replace(f"{path}.bak")


def check_sweep(study: Section, sweep: Mapping[str, Any]) -> None:
    """Have the program check a sweep made from the study, before any work is spent on it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sweep.yaml")
        write_sweep(path, sweep, "")
        try:
            call("plan", path, "-o", path.with_suffix(".h5"))
        except InputError as error:
            study.refuse(re.sub(rf".*{re.escape(str(path))}[\d:]* ", "", str(error)))


def study_parser(command: str, description: str) -> argparse.ArgumentParser:
    """The options of a command that takes a study file and drives the engine."""
    parser = argparse.ArgumentParser(prog=f"coevo {command}", description=description)
    parser.add_argument("study", type=Path, metavar="STUDY.yaml")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="default: results/STUDY")
    ranks = parser.add_mutually_exclusive_group().add_argument
    ranks("-j", "--ranks", type=at_least(1), metavar="N", help="local ranks; default: every core")
    ranks(
        "--launcher",
        type=shlex.split,
        default=(),
        metavar="COMMAND",
        help="what starts the engine's ranks instead, such as srun or 'mpirun -n 64'",
    )
    parser.add_argument("--quiet", action="store_true", help="show no progress")
    return parser


def output_folder(options: argparse.Namespace) -> Path:
    """Where a command's files go. Refuses copies of the command that would all write there."""
    if any(os.environ.get(name, "1") != "1" for name in _LAUNCHED_SIZES):
        raise InputError(
            "start this command once, without mpirun or srun; it starts the ranks, "
            "by -j N or --launcher srun"
        )
    folder: Path = options.output or Path("results", options.study.stem)
    return folder
