"""What a report is made of. All text is plain, and is escaped when the page is written.

A model may have a module `coevo.MODEL.report`, with either or both of:

    HEADLINE: tuple[str, ...]  # the metrics to lead with; if none, no effects are reported
    def sections(ds: xr.Dataset) -> Iterable[Section]  # its own, which come first
"""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes


class Table(NamedTuple):
    """`frame` is shown, with its index if that has a name. A folded table opens on a click.

    `download` is offered beside it as CSV.
    """

    frame: pd.DataFrame
    caption: str
    folded: bool = False
    download: pd.DataFrame | None = None


class Picture(NamedTuple):
    """The whole figure that `ax` is part of. It is closed once it is on the page."""

    ax: Axes
    caption: str


class Listing(NamedTuple):
    """Text shown as it is, folded."""

    text: str
    caption: str


Block = str | Table | Picture | Listing


class Section(NamedTuple):
    """A heading and what stands under it. A str is a paragraph."""

    title: str
    blocks: Sequence[Block]
