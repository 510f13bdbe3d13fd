"""The frame of every command that the program hands to Python."""

import argparse
import signal
import sys
import warnings
from collections.abc import Callable, Sequence

from coevo.errors import CoevoError, StoppedError


def run_command(
    parser: argparse.ArgumentParser,
    action: Callable[[argparse.Namespace], None],
    arguments: Sequence[str] | None = None,
) -> int:
    """Parse the command line, call `action`, and return the exit status.

    An error or a warning becomes one line on standard error, after the parser's `prog`.
    """

    def say(message: object, *_: object, **__: object) -> None:
        print(f"{parser.prog}: {message}", file=sys.stderr)

    options = parser.parse_args(arguments)
    # `kill` and Slurm then stop a command as Ctrl-C does, which also stops the sweep that it began.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = say
            action(options)
    except CoevoError as error:
        say(error)
        return error.exit_status
    except OSError as error:
        say(f"{error.filename}: {error.strerror}" if error.filename else error)
        wrong_path = isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError)
        return 2 if wrong_path else 1
    except KeyboardInterrupt:
        say("interrupted")
        return StoppedError.exit_status
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 0
