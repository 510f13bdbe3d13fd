"""Build a follow graph from ties and users, whichever format they came in."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coevo.errors import InputError
from coevo.importers.files import Datasets
from coevo.importers.notes import Notes


@dataclass(frozen=True)
class Network:
    """Users as `read_users` gives them, and sorted pairs of their positions."""

    users: pd.DataFrame
    ties: NDArray[Any]


def build_network(rows: pd.DataFrame, users: pd.DataFrame, notes: Notes) -> Network:
    """Number the users in the order of their ids, so that the order of rows changes nothing."""
    to_self = rows["follower"] == rows["followee"]
    loners, rows = pd.Index(rows["follower"][to_self]).unique(), rows[~to_self]
    if rows.empty:
        raise InputError("no tie joins two different users")
    ends, named = pd.concat([rows["follower"], rows["followee"]]).factorize()
    ids = named.append(users.index.difference(named).astype(named.dtype)).sort_values()
    ids = ids[np.argsort(ids.str.len(), kind="stable")]  # 9 before 10
    notes.tally("dropped", int(to_self.sum()), "self-ties")
    notes.name("dropped", "users who are named only in self-ties", loners.difference(ids))
    _check_listed(users.index, named, notes)
    alike = ids[ids.str.normalize("NFKC").str.lower().str.rstrip(".").duplicated(keep=False)]
    notes.name("kept apart", "ids that differ only in case, width or a full stop", alike)

    first, second = ids.get_indexer(named)[ends].astype(np.int64).reshape(2, -1)
    codes = _distinct(first * len(ids) + second)
    notes.tally("dropped", len(rows) - len(codes), "repeated ties")
    back = (second * len(ids) + first)[rows["mutual"].to_numpy()]
    both_ways = _distinct(np.concatenate([codes, back]))
    notes.tally("added", len(both_ways) - len(codes), "ties back along undirected edges")
    users = users.reindex(ids)
    users["remote"] = users["remote"].eq(True) if "remote" in users else False
    return Network(users, np.column_stack(np.divmod(both_ways, len(ids))))


def _distinct(codes: NDArray[Any]) -> NDArray[Any]:
    """As np.unique, which is many times slower on millions of distinct values."""
    ordered = np.sort(codes)
    return np.asarray(ordered[np.diff(ordered, prepend=-1) != 0])


def _check_listed(listed: "pd.Index[str]", named: "pd.Index[str]", notes: Notes) -> None:
    if listed.empty:
        return
    untied = listed[~listed.isin(named)]
    if len(untied) == len(listed):
        raise InputError(
            f"the users' ids, such as {listed[0]!r}, match none in the ties, such as {named[0]!r}; "
            "name the right column with --user"
        )
    notes.tally("kept", len(untied), "listed users who have no ties")
    notes.tally("kept", len(named) + len(untied) - len(listed), "users who are not in the table")


def mark_remote(network: Network, instance: str) -> Network:
    """Also mark as remote every id of the form name@domain whose domain is not `instance`."""
    domains = network.users.index.to_series().str.extract(r".@([^@]+)$", expand=False)
    elsewhere = domains.notna() & (domains.str.lower() != instance.lower().lstrip("@"))
    return Network(network.users.assign(remote=network.users["remote"] | elsewhere), network.ties)


def sample_network(network: Network, size: int, seed: int) -> Network:
    """The first `size` users that a breadth-first search meets, and all the ties among them.

    The search ignores direction, takes neighbours in random order, and starts from a random
    user, local if there is one, of the largest component. If that runs out it takes the next.
    """
    from scipy.sparse import coo_array, csgraph  # slow to load, and only samples need it

    count = len(network.users)
    if size > count:
        raise InputError(f"--sample {size} is more than the network's {count:,} users")
    shuffled = np.random.default_rng(seed).permutation(count)
    ends = np.argsort(shuffled)[network.ties].astype(np.int32)
    graph = coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(count, count))
    graph = (graph + graph.T).tocsr().sorted_indices()
    _, component = csgraph.connected_components(graph)
    remote = network.users["remote"].to_numpy()[shuffled]
    starts = np.lexsort((remote, -np.bincount(component)[component]))
    met: list[int] = []
    for start in starts[~pd.Index(component[starts]).duplicated()]:
        met.extend(csgraph.breadth_first_order(graph, start, return_predecessors=False))
        if len(met) >= size:
            break
    kept = np.sort(shuffled[met[:size]])
    inside = network.ties[np.isin(network.ties, kept).all(axis=1)]
    return Network(network.users.iloc[kept], np.searchsorted(kept, inside))


def network_datasets(network: Network, notes: Notes) -> Datasets:
    """What the file holds. Notes what the user should know of it."""
    users, remote = network.users, network.users["remote"].to_numpy(bool)
    if remote.all():
        raise InputError("every account is marked as remote, which leaves nobody to measure")
    datasets = {
        "user": users.index.to_numpy(object),
        "remote": remote.astype(np.int8),
        "ties": network.ties.astype(np.int32),
    }
    others = f" and {remote.sum():,} remote accounts" if remote.any() else ""
    notes.append(f"network: {(~remote).sum():,} users{others}, {len(network.ties):,} ties")
    idle = np.bincount(network.ties[:, 0], minlength=len(users))[~remote] == 0
    notes.append(f"users who follow nobody: {idle.sum():,} ({idle.mean():.1%})")
    if "post_rate" in users and (given := users["post_rate"].count()):
        datasets["post_rate"] = users["post_rate"].to_numpy(np.float64)
        notes.append(f"users with a posting rate: {given:,}")
    weights = users.drop(columns=["post_rate", "remote"], errors="ignore")
    if given := weights.notna().any(axis="columns").sum():
        datasets["preferences"] = weights.to_numpy(np.float64)
        notes.append(f"users with preferences over {weights.shape[1]} topics: {given:,}")
    return datasets
