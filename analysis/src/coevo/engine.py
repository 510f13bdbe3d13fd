"""Run a sweep from Python."""

import json
import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
import yaml
from tqdm import tqdm

from coevo import results
from coevo.errors import InputError
from coevo.file import ResultsFile
from coevo.program import PathLike, call


def run(
    sweep: Mapping[str, Any] | PathLike,
    output: PathLike,
    *,
    ranks: int | None = None,
    launcher: Sequence[str] = (),
    seeds: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    flags: Sequence[str] = (),
    progress: bool = True,
) -> xr.Dataset:
    """Run whatever part of `sweep` is not yet in the file `output`, and open that file.

    `sweep` is the path of a sweep file, or the same content as a dict, in which paths are relative
    to the working directory. `ranks` defaults to the cores that this process may use; a `launcher`
    such as `["srun"]` starts the ranks instead. `seeds` and `overrides` are the command's `--seeds`
    and `--set`, and `flags` any others, such as `["--recompute"]`. An interrupted call loses no
    finished run.
    """
    output = Path(output).expanduser()
    options: list[object] = ["--quiet", "-o", output, *flags]
    if not launcher:
        options += ["-j", _usable_cores() if ranks is None else ranks]
    if seeds is not None:
        options += ["--seeds", seeds]
    for name, value in (overrides or {}).items():
        options += ["--set", f"{name}={str(value).lower() if value is bool(value) else value}"]
    with (
        _as_file(sweep, output) as path,
        tqdm(unit="run", disable=not progress, delay=0.5) as bar,
    ):

        def show_progress() -> None:
            if progress and output.exists():
                _advance(bar, output)

        call("run", path, *options, launcher=launcher, watch=show_progress)
        show_progress()
    return results.open(output)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _advance(bar: "tqdm[Any]", output: PathLike) -> None:
    try:
        with ResultsFile(output) as file:
            status = file.status
    except InputError:
        return  # not a results file, which the program is about to say
    bar.total = len(status)
    bar.update(int(np.count_nonzero(status)) - bar.n)


@contextmanager
def _as_file(sweep: Mapping[str, Any] | PathLike, output: Path) -> Iterator[PathLike]:
    """A dict is written beside the results, where every rank can see it, and is named for them."""
    if not isinstance(sweep, Mapping):
        yield Path(sweep).expanduser()
        return
    listed = json.loads(call("params", *([sweep["model"]] if "model" in sweep else []), "--json"))
    content = _anchored(plain(sweep), [each["name"] for each in listed if each["type"] == "file"])
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".sweep-") as folder:
        path = Path(folder, f"{output.stem}.yaml")
        text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
        path.write_text(text, encoding="utf-8")
        try:
            yield path
        except InputError as error:
            place = rf"^.*?{re.escape(str(path))}[:\d]* "  # of no use for a dict
            raise InputError(re.sub(place, "", str(error))) from None


def _anchored(value: Any, file_parameters: list[str], key: str = "") -> Any:
    """Make input files absolute, as the program would look for them beside the sweep file."""
    if isinstance(value, dict):
        return {name: _anchored(each, file_parameters, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_anchored(each, file_parameters, key) for each in value]
    is_path = key in file_parameters and isinstance(value, str) and value
    return str(Path(value).absolute()) if is_path else value


def plain(value: Any) -> Any:
    """The same value in the types that YAML has: NumPy arrays and ranges become lists."""
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    return value
