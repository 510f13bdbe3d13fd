"""Read a delimited table as people save it, with every cell kept as text.

The first rows decide the delimiter and where the table starts, and pandas parses the rest. Rows
are numbered from 1 as a spreadsheet shows them, blank rows and comments included.
"""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NoReturn, TypeAlias

import pandas as pd

from coevo.errors import InputError, check_name
from coevo.importers.files import compose, open_text
from coevo.importers.notes import Notes

Texts: TypeAlias = "pd.Series[str]"
Rows = dict[int, list[str]]

DELIMITERS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " "}
_SAMPLE_ROWS = 200
_QUOTED_CELL = r'(?<![^\n,;\t ])"(?:[^"]|"")*"'
_NETWORKX_DATA = re.compile(r" \{(?:'.*)?\}$", re.MULTILINE)


@dataclass(frozen=True)
class Layout:
    """What the user said about a file. None leaves the matter to the reader."""

    delimiter: str | None = None
    encoding: str = "utf-8-sig"
    skip_rows: int = 0
    comments: str = "#%"
    header: bool | None = None


@dataclass(frozen=True)
class Role:
    """A column that an importer looks for: by what the user gave, else by its usual names."""

    option: str
    usual: Sequence[str]  # the best first
    given: str | None = None  # a name, or a position from 1

    @property
    def keys(self) -> list[str]:
        return [name_key(name) for name in ([self.given] if self.given else self.usual)]


@dataclass
class Table:
    """Cells without surrounding spaces, by row number and column position; "" where empty."""

    path: Path
    cells: pd.DataFrame
    names: list[str]  # empty if there is no header

    def find(self, role: Role) -> int | None:
        """The position of the role's column. None only if the user didn't ask for one."""
        keys = [name_key(name) for name in self.names]
        for key in role.keys:
            if keys.count(key) > 1:
                self.refuse(f"two columns are named {key!r}; give {role.option} a position")
            if key in keys:
                return keys.index(key)
        if role.given is None:
            return None
        positions = [str(position + 1) for position in self.cells.columns.astype(int)]
        if role.given not in positions:
            check_name(role.given, self.names or positions, f"column of {self.path}")
        return positions.index(role.given)

    def require(self, role: Role) -> int:
        position = self.find(role)
        if position is None:
            seen = ", ".join(self.names or self.cells.iloc[0])
            self.refuse(
                f"no column is named {role.usual[0]!r} (the first row has: {seen}); "
                f"name it with {role.option}"
            )
        return position

    def label(self, position: int) -> str:
        return repr(self.names[position]) if self.names else f"column {position + 1}"

    def refuse(self, problem: str) -> NoReturn:
        raise InputError(f"{self.path}: {problem}")

    def refuse_cells(self, position: int, wrong: "pd.Series[bool]", problem: str) -> None:
        """Stop at the first cell of a column that is `wrong`, if there is one."""
        if wrong.any():
            row = wrong.index[wrong][0]
            cell = self.cells[position][row]
            self.refuse(f"row {row}, {self.label(position)}: {cell!r} {problem}")

    def refuse_totals(self, position: int) -> None:
        column = self.cells[position]
        if column.iloc[-1].lower().rstrip(":") in ("total", "totals", "sum"):
            once = ~column.duplicated(keep=False) & (column.index == column.index[-1])
            self.refuse_cells(position, once, "seems to start a row of totals; remove or move it")

    def ids(self, position: int) -> Texts:
        """A column of ids, which a spreadsheet must not have rounded."""
        column = self.cells[position]
        self.refuse_cells(
            position,
            column.str.fullmatch(r"\d[.,]\d+E\+\d\d"),
            "is a long id that a spreadsheet has rounded; export the column again as text",
        )
        return column


def name_key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


def read_table(path: Path, layout: Layout, roles: Sequence[Role], notes: Notes) -> Table:
    """Read the table in `path`. Its header is the row that names the most of `roles`."""
    text = _read_text(path, layout, notes)
    delimiter = layout.delimiter or _find_delimiter(path, text, roles)
    rows = _first_rows(text, delimiter)
    header = None if layout.header is False else _find_header(rows, roles)
    start = header or _find_start(rows, layout.header)
    above = [repr(" ".join(cells).strip()) for row, cells in rows.items() if row < start]
    notes.name("dropped", "rows above the table", above)

    width = max(len(cells) for row, cells in rows.items() if row >= start)
    table = Table(path, _parse(path, text, delimiter, start, width), [])
    if header or layout.header:
        _take_header(table, notes)
    if table.cells.empty:
        table.refuse("there are no rows below the header")
    _check_widths(table, delimiter, {row: rows[row] for row in rows if row >= start})
    name = {sign: name for name, sign in DELIMITERS.items()}.get(delimiter, repr(delimiter))
    notes.append(
        f"read {path.name}: {len(table.cells):,} rows, {name}-separated, "
        f"with {'a' if table.names else 'no'} header"
    )
    return table


def _read_text(path: Path, layout: Layout, notes: Notes) -> str:
    """The file's text, in which all that is not the table has become blank lines."""
    with open_text(path, layout.encoding) as file:
        skipped = sum(1 for _ in islice(file, layout.skip_rows))
        text = "\n" * skipped + compose(file.read())
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"{path}: line {line} has a NUL character; if it is UTF-16, use --encoding"
        )
    text = text.replace("\ufeff", "")  # files that were joined have one in the middle
    if "```" in text:
        text = re.sub(r"(?m)^```\w*$", "", text)
    if "}" in text:
        text = _NETWORKX_DATA.sub("", text)
    if any(marker in text for marker in layout.comments):
        text = _blank_comments(text, layout.comments, notes)
    if not re.search(r'[^\s,;"]', text):
        raise InputError(f"{path} has no rows")
    return text


def _blank_comments(text: str, markers: str, notes: Notes) -> str:
    comments = []

    def blank(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        comments.append(repr(match[1].strip()[:40]))
        return ""

    text = re.sub(rf"(?m)(^[ \t]*[{re.escape(markers)}].*)|{_QUOTED_CELL}", blank, text)
    notes.name("dropped", "comment lines", comments)
    return text


def _first_rows(text: str, delimiter: str) -> Rows:
    """The first rows that have anything in them."""
    lines: Iterable[str] = (line[0] for line in re.finditer(r".*\n|.+", text))
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    rows: Rows = {}
    try:
        for row, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True)):
            if any(cell.strip() for cell in cells):
                rows[row + 1] = [cell.strip() for cell in cells]
            if len(rows) == _SAMPLE_ROWS:
                break
    except csv.Error:
        pass  # a quote that never closes, or a huge cell: the full parse is the judge of those
    return rows or {1: [""]}


def _find_delimiter(path: Path, text: str, roles: Sequence[Role]) -> str:
    samples = {sign: _first_rows(text, sign) for sign in DELIMITERS.values()}
    fitting = [sign for sign, rows in samples.items() if _mostly(len(c) > 1 for c in rows.values())]
    if " " in fitting and _mostly(_starts_with_numbers(c) for c in samples[" "].values()):
        # Tabs keep their empty cells. Any other sign is a decimal comma or the like.
        spaced = any(_starts_with_numbers(cells[0].split()) for cells in samples["\t"].values())
        return "\t" if "\t" in fitting and not spaced else " "
    fitting = [sign for sign in fitting if sign != " "] or fitting or [","]
    fitting = [sign for sign in fitting if _find_header(samples[sign], roles)] or fitting
    if fitting == [",", ";"]:
        raise InputError(
            f"{path}: commas or semicolons could be what separates the columns; "
            "say which with --delimiter"
        )
    return fitting[0]


def _mostly(answers: Iterable[bool]) -> bool:
    given = list(answers)
    return 2 * sum(given) >= len(given)


def _starts_with_numbers(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and cells[0].isdigit() and cells[1].isdigit()


def _is_wide(cells: Sequence[str]) -> bool:
    return sum(map(bool, cells)) > 1


def _find_header(rows: Rows, roles: Sequence[Role]) -> int | None:
    wanted = [set(role.keys) for role in roles if not (role.given or "").isdigit()]
    scores = {
        row: sum(not keys.isdisjoint(map(name_key, cells)) for keys in wanted)
        for row, cells in rows.items()
    }
    best = max(scores, key=scores.__getitem__)
    if scores[best] > 1:
        return best
    # One known name may be a user who is called "source", so it must lead and never come again.
    first = _first_wide_row(rows)
    later = {cell for row, cells in rows.items() if row > first for cell in cells if cell}
    return first if scores[first] and later.isdisjoint(rows[first]) else None


def _first_wide_row(rows: Rows) -> int:
    return next((row for row, cells in rows.items() if _is_wide(cells)), min(rows))


def _find_start(rows: Rows, header: bool | None) -> int:
    """Where a table with no known names starts: below titles, and below words above numbers."""
    worded = [row for row, cells in rows.items() if not _starts_with_numbers(cells)]
    numbered = [row for row in rows if row not in worded]
    if header is None and worded and numbered and worded[-1] < numbered[0]:
        heads = [cell for row in worded for cell in rows[row][:2] if cell]
        if len(set(heads)) == len(heads) and not any(cell[0].isdigit() for cell in heads):
            return numbered[0]
    return _first_wide_row(rows)


def _parse(path: Path, text: str, delimiter: str, start: int, width: int) -> pd.DataFrame:
    try:
        # The added first row sets the width: pandas would take a longer one as having an index.
        cells = pd.read_csv(
            io.BytesIO((delimiter.join(['""'] * width) + "\n" + text).encode()),
            sep=r"\s+" if delimiter == " " else delimiter,
            header=None,
            skiprows=range(1, start),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if long := re.search(r"in line (\d+), saw (\d+)", str(error)):
            problem = _uneven(int(long[1]) - 1, int(long[2]), width)
        elif unclosed := re.search(r"string starting at row (\d+)", str(error)):
            problem = f"row {unclosed[1]} opens a quote that never closes"
        else:
            problem = str(error)
        raise InputError(f"{path}: {problem}") from error
    cells.index += start - 1
    cells = pd.DataFrame({position: column.str.strip() for position, column in cells.items()})
    return cells[(cells != "").any(axis="columns")]


def _take_header(table: Table, notes: Notes) -> None:
    table.names = list(table.cells.iloc[0])
    headers = (table.cells == table.names).all(axis="columns")
    notes.tally("dropped", int(headers.sum()) - 1, "repeats of the header")
    table.cells = table.cells[~headers]


def _check_widths(table: Table, delimiter: str, rows: Mapping[int, Sequence[str]]) -> None:
    """Refuse a row that has more cells than the first: its names have been cut in pieces."""
    first = len(next(iter(rows.values())))
    filled = table.cells != ""
    widths = filled.mul(list(range(1, filled.shape[1] + 1))).max(axis="columns")
    # Spaces cannot mark an empty cell, so there a shorter row is ambiguous too.
    uneven = widths != first if delimiter == " " else widths > first
    if uneven.any():
        row = uneven.index[uneven][0]
        table.refuse(_uneven(row, int(widths[row]), first))


def _uneven(row: int, width: int, expected: int) -> str:
    return (
        f"row {row} has {width} cells where the first row has {expected}; put quotes around a name "
        "that contains the delimiter, pass over a title with --skip-rows, or give --delimiter"
    )
