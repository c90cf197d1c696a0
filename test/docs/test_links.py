"""The manual's links lead somewhere, and the README leads to every page."""

import re

import pytest

from .manual import BLOCK, PAGES, ROOT, needs_the_sources, read

ALL_PAGES = [*PAGES, *sorted(ROOT.glob("docs/*/*.md"))]


def links_of(page):
    """Each local link's file, and its anchor or nothing."""
    prose = re.sub(r"`.*?`", "", BLOCK.sub("", read(page)))
    for link in re.findall(r"\]\((?!\w+://)([^)\s]+)\)", prose):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    titles = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", read(page)))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@needs_the_sources
@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    readme, *rest = ALL_PAGES
    assert {page.resolve() for page in rest} - {path for path, _ in links_of(readme)} == set()
