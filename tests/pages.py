"""The blocks of code in the README and the manual."""

import re
from typing import NamedTuple

from support import ROOT

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^(?:<!-- ([^\n]*) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    """`note` is the comment before the block: "not run: REASON", "file: NAME" or nothing."""

    note: str
    language: str
    text: str

    @property
    def file(self):
        """Its name in the note, or in a comment that is its first line."""
        named = re.match(r"file: (\S+)", self.note) or re.match(r"# (\S+\.\w+)\n", self.text)
        return named and named[1]


def read_blocks(page):
    return [Block(*parts) for parts in FENCE.findall(page.read_text())]
