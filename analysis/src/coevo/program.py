"""Find the compiled program and call it."""

import os
import re
import shutil
import subprocess
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from coevo.errors import CoevoError, InputError, StoppedError

PathLike = str | os.PathLike[str]

_CHECKOUT_BUILD = Path(__file__).resolve().parents[3] / "build"
_ERRORS = {kind.exit_status: kind for kind in (InputError, StoppedError)}
_WATCH_SECONDS = 0.25


def find_program() -> str:
    """The program that COEVO_PROGRAM names, else `coevo` on PATH, else the checkout's own."""
    if named := os.environ.get("COEVO_PROGRAM"):
        if found := shutil.which(named):
            return found
        raise CoevoError(f"COEVO_PROGRAM is {named!r}, which is not a program")
    if found := shutil.which("coevo") or shutil.which("coevo", path=_CHECKOUT_BUILD):
        return found
    raise CoevoError(
        "the coevo program was not found: build it with `make`, "
        "then put it on PATH or set COEVO_PROGRAM to its path"
    )


def call(
    *arguments: object, launcher: Sequence[str] = (), watch: Callable[[], None] = lambda: None
) -> str:
    """Run `coevo ARGUMENTS`, calling `watch` a few times a second, and return what it printed.

    If it fails, raises the error that goes with its exit status, with its own message. Its warnings
    become Python's.
    """
    words = [*launcher, find_program(), *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True, errors="replace"
    ) as process:
        try:
            output, messages = _wait(process, watch)
        except BaseException:
            process.terminate()  # it commits what has finished, then stops
            process.communicate()
            raise
    if process.returncode:
        message = messages.strip().removeprefix("coevo: ") or output.strip()
        raise _ERRORS.get(process.returncode, CoevoError)(
            message or f"`coevo {arguments[0]}` ended with status {process.returncode}"
        )
    for warning in re.findall(r"^coevo: warning: (.*)", messages, re.MULTILINE):
        warnings.warn(warning, stacklevel=3)
    return output


def _wait(process: subprocess.Popen[str], watch: Callable[[], None]) -> tuple[str, str]:
    while True:
        try:
            return process.communicate(timeout=_WATCH_SECONDS)
        except subprocess.TimeoutExpired:
            watch()
