"""The printouts of a report and of a worksheet."""

import re
import subprocess
from unicodedata import normalize

from .controls import shown
from .reports import PAGE_SIZE, WORKSHEETS, poker_hands, read
from .tab import Tab

PAPER_CM: dict[str, tuple[float, float]] = {
    "A4": (21.0, 29.7),
    "Letter": (21.59, 27.94),
    # As little room as Letter has with margins of an inch above and below.
    "cramped": (21.59, 25.26),
}
# A printed row of a hard hand.
ROW: re.Pattern[str] = re.compile(r"([\d ]+) \d+ [\d.]+ hard")


def print_out(tab: Tab, paper: str) -> list[list[str]]:
    """The lines of each printed page."""
    text = subprocess.check_output(
        ["pdftotext", "-layout", "-", "-"], input=tab.pdf(*PAPER_CM[paper])
    )
    # Firefox prints the ffi of Difficulty as one character.
    pages = normalize("NFKC", text.decode()).split("\f")[:-1]
    return [[" ".join(line.split()) for line in page.splitlines()] for page in pages]


def check_print(tab: Tab) -> None:
    tab.visit("poker")
    tab.choose("[name=tier]", "hard")
    pages = print_out(tab, "A4")
    hands = poker_hands(lambda row: row["tier"] == "hard")
    assert any(f"{len(hands)} of 1,820 hands: hard." in line for page in pages for line in page)
    tables = [page for page in pages if any(ROW.match(line) for line in page)]
    printed = [row[1] for page in tables for row in map(ROW.match, page) if row]
    # pdftotext reads `1 2 2 9` as one word with wide spacing.
    assert [hand.replace(" ", "") for hand in printed] == [hand.replace(" ", "") for hand in hands]
    assert len(tables) > 2
    assert all("Hand Ways Difficulty Tags Solution" in page for page in tables)
    assert len(shown(tab)) == PAGE_SIZE


def print_worksheet(tab: Tab, name: str, paper: str) -> None:
    _, size, to_a_page = WORKSHEETS[name]
    tab.visit(name, "train.html")
    dealt = [cards.split() for cards in tab.texts(".cards")]
    assert dealt == [row["numbers"].split() for row in read(f"{name}/train.csv")]
    everyone = list(range(1, size + 1))
    expected = [everyone[at : at + to_a_page] for at in range(0, size, to_a_page)]
    pages = ["\n".join(page) for page in print_out(tab, paper)]
    # On both sides of the paper, the key starts on the front of a sheet.
    end, fresh = len(expected), len(expected) + len(expected) % 2
    puzzles, spare, key = pages[:end], pages[end:fresh], pages[fresh:]
    assert all(
        page.startswith("This page is blank") and not re.search(r"\d", page) for page in spare
    ), (name, paper)
    for wanted, page in zip(expected, puzzles, strict=True):
        numbers = [int(number) for number in re.findall(r"(\d+)\. ?Make", page)]
        assert numbers == wanted, (name, paper, numbers)
        assert "Name" in page and "and brackets." in page and "answer key" not in page
    assert all("answer key" in page for page in key)
    numbers = [int(number) for number in re.findall(r"(?m)^(\d+)\. ", "\n".join(key))]
    assert numbers == everyone


def check_every_worksheet(tab: Tab) -> None:
    for name in WORKSHEETS:
        for paper in PAPER_CM:
            print_worksheet(tab, name, paper)


def check_one_worksheet(tab: Tab) -> None:
    """For Firefox, which pauses for seconds in each printout."""
    print_worksheet(tab, "short", "cramped")
