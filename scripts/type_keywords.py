"""Prints `python/make24/_options.py`, from the options that the installed package declares.

A type checker cannot ask the library, so their types stand in that file. A test fails while it is stale.
"""

from make24._native import keywords

HEAD = """\
\"\"\"The types of each function's keywords. `scripts/type_keywords.py` writes this file.\"\"\"

from typing import Literal, TypedDict

from make24._types import Bounds, Path, Progress, Text, Whole, Words
"""


def typed_dict(name: str, bases: list[str], lines: list[str]) -> str:
    body = "\n    ".join(lines or ["pass"])
    return f"\n\nclass {name}({', '.join(bases or ['TypedDict'])}, total=False):\n    {body}\n"


def text() -> str:
    """The keywords that several functions have from one type of the library are a base class."""
    functions = {
        function: [(owner, f"{name}: {hint} | None") for name, _, hint, owner in its]
        for function, its in keywords()
    }
    shared: dict[str, list[str]] = {}
    for owner in dict.fromkeys(owner for its in functions.values() for owner, _ in its):
        parts = [[line for by, line in its if by == owner] for its in functions.values()]
        parts = [part for part in parts if part]
        if len(parts) > 1:
            shared[owner] = [line for line in parts[0] if all(line in part for part in parts)]
    classes = [typed_dict(f"_{owner}", [], lines) for owner, lines in shared.items()]
    for function, its in functions.items():
        bases = [f"_{owner}" for owner in shared if any(by == owner for by, _ in its)]
        own = [line for owner, line in its if line not in shared.get(owner, [])]
        classes.append(typed_dict(function, bases, own))
    return HEAD + "".join(classes)


if __name__ == "__main__":
    print(text(), end="")
