"""What the declarations of keys and fields drive."""

from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("page", ["keys", "datasets"])
def test_the_manual_has_the_declared_tables(engine, page):
    """If it fails, run: parallax-cpu --list PAGE > docs/reference/PAGE.md"""
    listed = engine.call(["--list", page], [])
    assert listed.stdout == (DOCS / "reference" / f"{page}.md").read_text()
