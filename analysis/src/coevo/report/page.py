"""Turn sections into one HTML page that needs no other file and runs no script."""

import base64
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import jinja2
import matplotlib.pyplot as plt
import pandas as pd

from coevo.report.content import Block, Listing, Picture, Section, Table
from coevo.tables import as_csv
from coevo.text import MISSING, show_level, show_number

_MOST_ROWS = 400
_NUMBER = re.compile(rf"[-−+<{MISSING}\d][-−+<\d.,%e \[\]]*")


def render(title: str, summary: str, notices: Sequence[str], sections: Iterable[Section]) -> str:
    """The page. Each section's figures are closed before the next section is made."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("coevo.report", ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    prepared = [
        {"title": each.title, "blocks": [_prepare(block) for block in each.blocks]}
        for each in sections
    ]
    page = templates.get_template("page.html.jinja")
    return page.render(title=title, summary=summary, notices=notices, sections=prepared)


def _prepare(block: Block) -> Any:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Picture):
        return {"kind": "picture", "caption": block.caption, "source": _drawing(block)}
    return {"kind": "listing", **block._asdict()} if isinstance(block, Listing) else block


def _drawing(picture: Picture) -> str:
    figure, drawn = plt.figure(picture.ax.figure), io.BytesIO()
    with plt.rc_context({"svg.hashsalt": "coevo"}):  # so that equal results give an equal page
        figure.savefig(drawn, format="svg", metadata={"Date": None})
    plt.close(figure)
    return _embedded("image/svg+xml", drawn.getvalue())


def _table(table: Table) -> dict[str, Any]:
    frame = table.frame.reset_index(drop=not any(table.frame.index.names))
    columns = [[_cell(each) for each in values] for _, values in frame[:_MOST_ROWS].items()]
    hidden = max(0, len(frame) - _MOST_ROWS)
    download = frame if hidden and table.download is None else table.download
    return {
        "kind": "table",
        "caption": table.caption,
        "folded": table.folded,
        "names": list(frame.columns),
        "numeric": [all(map(_NUMBER.fullmatch, each)) for each in columns],
        "rows": list(zip(*columns, strict=True)),
        "hidden": hidden,
        "download": None if download is None else _embedded("text/csv", as_csv(download)),
    }


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return MISSING
    return show_number(value) if isinstance(value, float) else show_level(value)


def _embedded(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
