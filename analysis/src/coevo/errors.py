"""What can go wrong, and the exit status that a command gives for each."""

import difflib
from collections.abc import Iterable


class CoevoError(Exception):
    """A run or the system failed."""

    exit_status = 1


class InputError(CoevoError, ValueError):
    """A name, a value or a file that the user gave is wrong."""

    exit_status = 2


class StoppedError(CoevoError):
    """The work stopped early, and the same call resumes it."""

    exit_status = 75


class IncompleteWarning(UserWarning):
    """A results file has runs that are pending or failed, or lack a metric."""


def check_name(name: str, known: Iterable[object], kind: str) -> str:
    """Return `name` if it is known. Otherwise raise InputError with the nearest names."""
    names = [str(each) for each in known]
    if name in names:
        return name
    by_folded = {each.casefold(): each for each in names}
    typed = str(name).casefold()
    nearest = difflib.get_close_matches(typed, by_folded, n=1)
    nearest = nearest or [each for each in by_folded if typed in each][:3]
    if nearest:
        hint = f"did you mean {' or '.join(repr(by_folded[each]) for each in nearest)}?"
    else:
        hint = f"choose from {', '.join(names)}" if names else "there are none"
    raise InputError(f"unknown {kind} {name!r}; {hint}")
