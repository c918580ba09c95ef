"""Every relative link in the Markdown files leads to a file, and to a heading if it names one."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("ml/**/*.md")])


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    """Yield the file and the anchor of each relative link and picture."""
    for block in parse(page):
        for token in block.children or []:
            if token.type in ("link_open", "image"):
                url = urlsplit(token.attrGet("href") or token.attrGet("src"))
                if not url.scheme:
                    yield (page.parent / unquote(url.path)).resolve() if url.path else page, url.fragment


def anchors(page):
    """Yield the anchor that GitHub gives each heading."""
    tokens = parse(page)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[index + 1].children)
            yield re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_resolves(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and unquote(anchor) not in anchors(target))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {target for target, _ in links(index)}
    assert set(ROOT.glob("docs/**/*.md")) - listed == {index}
