"""Build a corpus from papers, whichever format they came in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coevo.errors import InputError
from coevo.importers.files import Datasets
from coevo.importers.notes import Notes
from coevo.importers.table import Texts

# A frame of papers has these columns: text in the first two, and lists of text in the others.
FIELDS = ("id", "year", "authors", "topics", "references")

_DOI = r"(?i)^(?:https?://(?:dx\.)?doi\.org/|doi:\s*)?(10\.\d+/)"
_YEAR = r"^(?:\d{1,2}[./-]){0,2}([12]\d{3})(?:$|[.,]0+$|[/-]\d\d?\b)"


def build_corpus(frames: Sequence[pd.DataFrame], notes: Notes) -> Datasets:
    """Number papers by year and id, and authors and topics by first appearance in that order."""
    rows = _usable_rows(pd.concat(frames, ignore_index=True), notes)
    papers = rows[["year", "id"]].drop_duplicates().sort_values(["year", "id"])
    if (twice := papers["id"][papers["id"].duplicated()]).size:
        years = " and ".join(papers["year"][papers["id"] == twice.iloc[0]])
        raise InputError(f"the id {twice.iloc[0]!r} is given to papers of {years}")
    notes.tally("merged", len(rows) - len(papers), "rows that repeat a paper's id")
    ids = pd.Index(papers["id"])
    rows.index = pd.Index(ids.get_indexer(pd.Index(rows["id"])))

    author, writes = _number(_entries(rows["authors"]))
    topic, about = _number(_entries(rows["topics"]).str.lower())
    cites = _citations(_entries(rows["references"]), ids, notes)
    year = papers["year"].to_numpy(np.int32)
    notes.append(
        f"corpus: {len(ids):,} papers of {year[0]} to {year[-1]}, {len(author):,} authors, "
        f"{len(topic):,} topics, {len(writes):,} authorships, {len(cites):,} citations"
    )
    return {
        "paper": ids.to_numpy(object),
        "author": author,
        "topic": topic,
        "paper_year": year,
        "writes": np.ascontiguousarray(writes[:, ::-1]),
        "cites": cites,
        "about": about,
    }


def _usable_rows(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    rows = rows.assign(
        id=_plain_dois(rows["id"].astype(str)),
        year=rows["year"].astype(str).str.extract(_YEAR, expand=False),
    )
    notes.tally("dropped", int((rows["id"] == "").sum()), "papers with no id")
    rows = rows[rows["id"] != ""]
    dated = rows["year"].notna()
    notes.name("dropped", "papers with no year", pd.Index(rows["id"][~dated]))
    signed = rows.index.isin(_entries(rows["authors"]).index)
    notes.name("dropped", "papers with no authors", pd.Index(rows["id"][dated & ~signed]))
    if not (dated & signed).any():
        raise InputError("; ".join(["no paper has an id, a year and an author", *notes[1:]]))
    return rows[dated & signed]


def _entries(lists: "pd.Series[Any]") -> Texts:
    """One row for each entry of each list, under the list's index."""
    entries = lists.explode().dropna().astype(str).str.replace(r"\s+", " ", regex=True).str.strip()
    return entries[entries != ""]


def _plain_dois(ids: Texts) -> Texts:
    """A DOI is the same in any case, and with or without its resolver's address."""
    ids = ids.str.replace(_DOI, r"\1", regex=True)
    return ids.mask(ids.str.match(r"10\.\d+/"), ids.str.lower())


def _number(entries: Texts) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The distinct names, and the pairs of paper and name."""
    pairs = pd.DataFrame({"paper": entries.index, "name": entries.array})
    pairs = pairs.drop_duplicates().sort_values(["paper", "name"])
    numbers, names = pd.factorize(pairs["name"])
    return np.asarray(names, object), np.column_stack([pairs["paper"], numbers]).astype(np.int32)


def _citations(references: Texts, ids: "pd.Index[str]", notes: Notes) -> NDArray[np.int32]:
    cited = ids.get_indexer(pd.Index(_plain_dois(references)))
    pairs = pd.DataFrame({"citing": references.index, "cited": cited})[cited >= 0]
    notes.tally("dropped", len(cited) - len(pairs), "references to papers outside the corpus")
    others = pairs[pairs["citing"] != pairs["cited"]]
    notes.tally("dropped", len(pairs) - len(others), "references of a paper to itself")
    distinct = others.drop_duplicates().sort_values(["citing", "cited"])
    notes.tally("dropped", len(others) - len(distinct), "repeated references")
    return distinct.to_numpy(np.int32)
