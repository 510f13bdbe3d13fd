"""Read what is known of each user: posting rate, topic preferences, and whether remote."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from coevo.importers.notes import Notes
from coevo.importers.table import Role, Table, name_key

_USER = ("user", "user id", "id", "account", "account id", "acct", "username", "handle", "name")
_RATE = ("post_rate", "posting rate", "posts per day", "posts per step")
_TOPIC_PREFIXES = ("topic", "pref")
_MISSING = ("", "na", "n/a", "nan", "null", "none")
_YES, _NO = ("1", "1.0", "true", "t", "yes", "y"), ("0", "0.0", "false", "f", "no", "n")


@dataclass(frozen=True)
class UserOptions:
    """What the user said about the table's columns and rates."""

    user: str | None = None
    post_rate: str | None = None
    remote: str | None = None
    topics: Sequence[str] = ()
    steps_per_day: float = 1
    cap_rates: bool = False

    @property
    def roles(self) -> tuple[Role, Role, Role]:
        return (
            Role("--user", _USER, self.user),
            Role("--post-rate", _RATE, self.post_rate),
            Role("--remote", ("remote", "is remote"), self.remote),
        )


def read_users(table: Table, options: UserOptions, notes: Notes) -> pd.DataFrame:
    """By id: those of `post_rate`, `remote` and the topics, numbered from 0, that the table has."""
    user_role, rate_role, remote_role = options.roles
    user, rate, remote = table.require(user_role), table.find(rate_role), table.find(remote_role)
    topics = _topic_columns(table, options.topics)
    ids = table.ids(user)
    table.refuse_cells(user, ids == "", "is empty, where a user's id must be")
    table.refuse_totals(user)
    users = _preferences(table, topics)
    if rate is not None:
        users["post_rate"] = _post_rates(table, rate, options, notes)
    if remote is not None:
        users["remote"] = _flags(table, remote)

    distinct = ~users.assign(user=ids).duplicated()
    table.refuse_cells(user, ids[distinct].duplicated(), "was listed before, with other values")
    notes.tally("dropped", int((~distinct).sum()), "repeated users")
    used = {user, rate, remote, *topics}
    ignored = [repr(name) for at, name in enumerate(table.names) if name and at not in used]
    if ignored:
        notes.append(f"ignored of the users: {', '.join(ignored)}")
    return users[distinct].set_axis(pd.Index(ids[distinct]))


def _topic_columns(table: Table, given: Sequence[str]) -> list[int]:
    """In the order of their names, so that moving a column changes no result."""
    keys = [name_key(name) for name in table.names]
    positions = {table.require(Role("--topics", (), name)) for name in given}
    positions = positions or {at for at, key in enumerate(keys) if key.startswith(_TOPIC_PREFIXES)}
    if len(positions) == 1:
        table.refuse(
            f"{table.label(positions.pop())} is the only topic; "
            "preferences need a column of weights for each of two or more topics"
        )
    return sorted(positions, key=lambda at: (len(keys[at]), keys[at]) if keys else (at, ""))


def _preferences(table: Table, topics: Sequence[int]) -> pd.DataFrame:
    weights = pd.DataFrame(
        {topic: _numbers(table, at) for topic, at in enumerate(topics)}, index=table.cells.index
    )
    # An empty cell beside filled ones is no interest. A user with no interest at all is unknown.
    weights = weights.fillna(0.0)
    weights.loc[weights.sum(axis="columns") == 0] = np.nan
    return weights


def _post_rates(
    table: Table, position: int, options: UserOptions, notes: Notes
) -> "pd.Series[float]":
    rates = _numbers(table, position) / options.steps_per_day
    if not options.cap_rates:
        table.refuse_cells(
            position,
            rates > 1,
            "is more than one post a step, the most that the model allows; "
            "shorten the step with --steps-per-day, or pass --cap-rates",
        )
    notes.tally("capped", int((rates > 1).sum()), "posting rates at one post a step")
    return rates.clip(upper=1)


def _numbers(table: Table, position: int) -> "pd.Series[float]":
    column = table.cells[position]
    commas = any(table.cells[at].str.fullmatch(r"\d+,\d+").any() for at in table.cells)
    table.refuse_cells(
        position,
        column.str.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}") & commas,
        "could have decimals or thousands; use decimal points, and no thousands separators",
    )
    column = column.mask(column.str.lower().isin(_MISSING), "nan").str.replace(",", ".")
    valid = column.str.fullmatch(r"nan|\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")
    table.refuse_cells(position, ~valid, "is not a number of 0 or more")
    return column.astype(float)


def _flags(table: Table, position: int) -> "pd.Series[bool]":
    column = table.cells[position].str.lower()
    table.refuse_cells(position, ~column.isin(_YES + _NO + _MISSING), "is neither true nor false")
    return column.isin(_YES)
