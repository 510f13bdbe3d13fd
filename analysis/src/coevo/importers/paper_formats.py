"""Read papers from a table, from DBLP-Citation-network JSON, or from OpenAlex works."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from coevo.errors import InputError
from coevo.importers.files import compose, open_text
from coevo.importers.notes import Notes
from coevo.importers.papers import FIELDS
from coevo.importers.table import Layout, Role, Table, read_table

USUAL_NAMES = {
    "id": ("id", "paper id", "doi", "paper doi", "paper", "key", "eid"),
    "year": ("year", "publication year", "paper year", "date", "publication date"),
    "authors": (
        *("authors", "deduped author names", "author names deduped", "author names", "author"),
        "author ids",
    ),
    "topics": ("topics", "topic", "ieee terms", "keywords", "author keywords"),
    "references": ("references", "internal references", "cites", "referenced works"),
}


def read_papers(
    path: Path,
    layout: Layout,
    columns: Mapping[str, str | None],
    list_separator: str | None,
    notes: Notes,
) -> pd.DataFrame:
    """A frame with FIELDS. `columns` and `list_separator` are the user's word on a table."""
    with open_text(path, layout.encoding) as file:
        is_json = file.read(1024).lstrip("[ \t\n").startswith("{")
    if is_json:
        return _read_json(path, layout.encoding, notes)
    roles = {field: Role(f"--{field}", USUAL_NAMES[field], columns.get(field)) for field in FIELDS}
    table = read_table(path, layout, list(roles.values()), notes)
    found = {field: table.require(roles[field]) for field in FIELDS[:3]}
    found |= {field: at for field in FIELDS[3:] if (at := table.find(roles[field])) is not None}
    used = (
        f"{field}: {table.label(found[field]) if field in found else 'none'}" for field in FIELDS
    )
    notes.append(f"columns for {', '.join(used)}")
    papers = pd.DataFrame({"id": table.ids(found["id"]), "year": table.cells[found["year"]]})
    for field in FIELDS[2:]:
        papers[field] = None
        if field in found:
            separator = list_separator or _usual_separator(table, found[field], field, notes)
            papers[field] = table.cells[found[field]].str.split(separator, regex=False)
    return papers


def _usual_separator(table: Table, position: int, field: str, notes: Notes) -> str:
    """The semicolon, unless the column has none and its lists seem to use something else."""
    column = table.cells[position].str
    signs = (";", "|", ",", " and ") if field == "authors" else (";", "|", ",")
    sign = next((sign for sign in signs if column.contains(sign, regex=False).any()), ";")
    if sign == ";":
        return sign
    if field != "authors":  # a comma may stand inside a name
        notes.append(f"{table.label(position)} has no semicolons, so it is split at {sign!r}")
        return sign
    table.refuse(
        f"{table.label(position)} has {sign!r} and no semicolon; "
        "say what separates a list's entries with --list-separator"
    )


def _read_json(path: Path, encoding: str, notes: Notes) -> pd.DataFrame:
    papers, source = [], "DBLP-Citation-network"
    for number, record in enumerate(_records(path, encoding), 1):
        try:
            if "authorships" in record:
                source = "OpenAlex"
                papers.append(_openalex_paper(record))
            else:
                papers.append(_dblp_paper(record))
        except (AttributeError, TypeError) as error:
            raise InputError(
                f"{path}: record {number} is neither a DBLP-Citation-network paper "
                "nor an OpenAlex work"
            ) from error
    notes.append(f"read {path.name}: {len(papers):,} {source} records")
    return pd.DataFrame(papers, columns=list(FIELDS))


def _records(path: Path, encoding: str) -> Iterator[Any]:
    """The records of JSON lines or of one document, taken out of any array or API page."""
    for value in _json_values(path, encoding):
        if isinstance(value, dict):
            yield from value.get("results", [value])
        else:
            yield from value if isinstance(value, list) else [value]


def _json_values(path: Path, encoding: str) -> Iterator[Any]:
    with open_text(path, encoding) as file:
        by_lines = False
        for number, line in enumerate(file, 1):
            # The big dumps are one array with a record on each line, too big to parse at once.
            if not (record := line.strip("[], \t\n")):
                continue
            try:
                yield json.loads(record)
                by_lines = True
            except json.JSONDecodeError as error:
                if by_lines:
                    raise InputError(f"{path}: line {number} is not JSON: {error.msg}") from error
                break
        else:
            return
        file.seek(0)
        try:
            yield json.load(file)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}: line {error.lineno} is not JSON: {error.msg}") from error


def _dblp_paper(record: Mapping[str, Any]) -> tuple[object, ...]:
    return (
        _text(record, "id", "_id"),
        _text(record, "year"),
        _texts(record.get("authors"), "id", "_id", "name"),
        _texts(record.get("fos") or record.get("keywords"), "name"),
        _texts(record.get("references")),
    )


def _openalex_paper(record: Mapping[str, Any]) -> tuple[object, ...]:
    authors = [each.get("author") for each in record["authorships"] or ()]
    return (
        _text(record, "id"),
        _text(record, "publication_year"),
        _texts(authors, "id", "display_name"),
        _texts(record.get("topics") or record.get("concepts"), "display_name", "id"),
        _texts(record.get("referenced_works")),
    )


def _text(value: Any, *keys: str) -> str:
    """A plain value as text; of an object, the first of `keys` that it has a value for."""
    if isinstance(value, dict):
        value = next((value[key] for key in keys if value.get(key) not in (None, "")), None)
    text = "" if value is None else str(value).replace("\0", "").encode(errors="replace").decode()
    return compose(text).strip().removeprefix("https://openalex.org/")


def _texts(values: Any, *keys: str) -> list[str]:
    if values and not isinstance(values, list):
        raise TypeError("a list is expected")
    return [_text(value, *keys) for value in values or ()]
