"""Open what users bring, and write and read what the models take."""

import gzip
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import h5py
import numpy as np
from numpy.typing import NDArray

from coevo.atomic import replacing
from coevo.errors import InputError

FORMAT_VERSION = 1

Datasets = Mapping[str, NDArray[Any]]


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Open a text file, through gzip if its name ends in .gz."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            yield file
    except UnicodeError as error:
        raise InputError(
            f"{path} is not text in the encoding {encoding.removesuffix('-sig')}: save it as CSV "
            "in UTF-8, or name its encoding, such as --encoding cp1252 or --encoding utf-16"
        ) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {error}") from error


def compose(text: str) -> str:
    """Spell accents one way, so that a name is the same whichever system saved it."""
    return unicodedata.normalize("NFC", text)


def check_replaceable(path: Path) -> None:
    """Refuse an output path that holds anything but an earlier import."""
    if path.exists() and path.stat().st_size and _kind_of(path) is None:
        raise InputError(f"{path} exists and is not an imported file; choose another name for -o")


def write_imported(path: Path, kind: str, datasets: Datasets) -> None:
    """Write `datasets`, in which arrays of objects are text."""
    with replacing(path) as draft, h5py.File(draft, "w", locking=False) as file:
        file.attrs["coevo_kind"] = kind
        file.attrs["format_version"] = np.int32(FORMAT_VERSION)
        for name, values in datasets.items():
            stored = h5py.string_dtype() if values.dtype == object else values.dtype
            file.create_dataset(name, data=values, dtype=stored)


def read_imported(path: Path, kind: str, name: str) -> NDArray[Any]:
    """One numeric dataset of an imported file."""
    if _kind_of(path) != kind:
        raise InputError(f"{path} is not a {kind} file from `coevo import`")
    with h5py.File(path, locking=False) as file:
        return np.asarray(file[name])


def _kind_of(path: Path) -> str | None:
    if not h5py.is_hdf5(path):
        return None
    with h5py.File(path, locking=False) as file:
        kind: str | None = file.attrs.get("coevo_kind")
    return kind
