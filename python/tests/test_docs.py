"""The examples in the manual and the docstrings run, and print what they show."""

import doctest
import importlib
import re

import make24
import pytest
from conftest import ROOT


@pytest.mark.parametrize(("page", "least"), [("python", 20), ("playing", 8), ("recipes", 5)])
def test_the_manuals_pages(page, least):
    results = doctest.testfile(str(ROOT / f"docs/{page}.md"), module_relative=False)
    assert results.attempted > least and not results.failed


@pytest.mark.parametrize("module", ["", "._puzzles", "._jobs", ".rewards", ".env", ".gym"])
def test_docstrings(module):
    results = doctest.testmod(importlib.import_module("make24" + module))
    assert results.attempted and not results.failed


def test_the_readmes_lines():
    first, *lines = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[
        1
    ].splitlines()
    assert (first, len(lines)) == ("import make24", 2)
    for code, shown in (line.split("# ") for line in lines):
        assert doctest.OutputChecker().check_output(
            shown, repr(eval(code, {"make24": make24})), doctest.ELLIPSIS
        )
