"""The manual's pages, as Markdown tokens."""

import re
from functools import cached_property
from itertools import pairwise

from markdown_it import MarkdownIt

from tests.sites import ROOT


class Page:
    def __init__(self, path):
        self.path = path
        self.text = path.read_text()
        self.tokens = MarkdownIt("commonmark").enable("table").parse(self.text)

    def __str__(self):
        return self.path.name

    def blocks(self, *kinds):
        return [token for token in self.tokens if token.type == "fence" and token.info in kinds]

    def inline(self, *types):
        return [child for token in self.tokens for child in token.children or [] if child.type in types]

    def column(self, heading):
        """The code in the first column of the tables that give it this heading."""
        current = None
        for row, cell, content in zip(self.tokens, self.tokens[1:], self.tokens[2:], strict=False):
            if row.type == "tr_open" and cell.type == "th_open":
                current = content.content
            elif row.type == "tr_open" and current == heading:
                yield from (child.content for child in content.children if child.type == "code_inline")

    @cached_property
    def anchors(self):
        """The headings' ids, as GitHub makes them."""
        headings = (content for token, content in pairwise(self.tokens) if token.type == "heading_open")
        titles = ("".join(child.content for child in heading.children) for heading in headings)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


PAGES = [Page(path) for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]]
