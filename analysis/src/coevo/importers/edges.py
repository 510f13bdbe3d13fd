"""Read who follows whom from an edge list."""

from pathlib import Path

import pandas as pd

from coevo.importers.notes import Notes
from coevo.importers.table import Layout, Role, Table, name_key, read_table

_FOLLOWER = (
    *("follower", "follower id", "source", "source id", "src", "from", "from id", "from node id"),
    "account id",
)
_FOLLOWEE = (
    *("followee", "followee id", "followed", "followed id", "following", "following id", "follows"),
    *("target", "target id", "dst", "destination", "to", "to id", "to node id"),
    "target account id",
)


def read_edges(
    path: Path, layout: Layout, follower: str | None, followee: str | None, notes: Notes
) -> pd.DataFrame:
    """A frame of `follower`, `followee` and `mutual`. The columns may be named by the user."""
    roles = Role("--follower", _FOLLOWER, follower), Role("--followee", _FOLLOWEE, followee)
    table = read_table(path, layout, roles, notes)
    ends = _find_ends(table, *roles)
    if layout.header is None and not table.names:
        _check_first_row(table, ends)
    for end in ends:
        _check_ids(table, end, layout.comments)
    notes.append(f"{table.label(ends[0])} follows {table.label(ends[1])}")
    return pd.DataFrame(
        {
            "follower": table.ids(ends[0]),
            "followee": table.ids(ends[1]),
            "mutual": _undirected_rows(table),
        }
    )


def _find_ends(table: Table, follower: Role, followee: Role) -> tuple[int, int]:
    first, second = table.find(follower), table.find(followee)
    if first is not None and second is not None and first != second:
        return first, second
    filled = [at for at in range(table.cells.shape[1]) if (table.cells[at] != "").any()]
    if len(filled) < 2:
        table.refuse("an edge list needs two columns, and there is one; is --delimiter needed?")
    ask = "name the two columns, or give their positions, with --follower and --followee"
    if first not in (None, filled[0]) or second not in (None, filled[1]):
        columns = ", ".join(table.label(at) for at in filled)
        table.refuse(f"it is unclear who follows whom among {columns}; {ask}")
    if len(filled) > 2 and _counts_rows(*(table.cells[at] for at in filled[:3])):
        table.refuse(f"{table.label(filled[0])} seems to number the rows; {ask}")
    return filled[0], filled[1]


def _counts_rows(
    first: "pd.Series[str]", second: "pd.Series[str]", third: "pd.Series[str]"
) -> bool:
    """Whether the first column never repeats, and the next two look more like the pair."""
    return first.is_unique and bool(second.isin(third).sum() > second.isin(first).sum())


def _check_first_row(table: Table, ends: tuple[int, int]) -> None:
    """Refuse to guess whether words that never come again are users or a heading."""
    ids = table.cells[list(ends)]
    first, rest = list(ids.iloc[0]), ids.iloc[1:]
    if rest.empty or rest.isin(first).any(axis=None):
        return
    # A number among them speaks for a tie, unless it is as unusual as the year in "Export 2024".
    numeric = {name.isdigit() for name in first}
    usual = {bool(each) for end in ends for each in rest[end].str.isdigit().unique()}
    if True not in numeric or not (numeric <= usual or numeric == {True}):
        table.refuse(
            f"row {ids.index[0]} ({first[0]!r}, {first[1]!r}) may be a tie, a header or a title; "
            "say which with --no-header, --header or --skip-rows"
        )


def _check_ids(table: Table, position: int, comments: str) -> None:
    column = table.cells[position]
    table.refuse_cells(
        position, column == "", "is empty; list users who follow nobody in the --users table"
    )
    table.refuse_cells(
        position, column.str.contains("\n", regex=False), "spans lines; is a quote left open?"
    )
    table.refuse_totals(position)
    for marker in comments:
        table.refuse_cells(
            position,
            column.str.startswith(marker) | column.str.contains(f" {marker} ", regex=False),
            f"has {marker}, which starts comment lines; if it is an id, pass --comments ''",
        )


def _undirected_rows(table: Table) -> "pd.Series[bool] | bool":
    """Gephi says of each edge, in the column Type, whether it goes both ways."""
    keys = [name_key(name) for name in table.names]
    return "type" in keys and table.cells[keys.index("type")].str.lower() == "undirected"
