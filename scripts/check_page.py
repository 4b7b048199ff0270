"""Works the report page and prints a worksheet in Chromium, and compares them with the data files.

Usage: python scripts/check_page.py PATH/TO/make24
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from math import ceil, floor
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

PROGRAM: Path = Path(sys.argv[1]).resolve()
JOBS: dict[str, str] = {
    "poker": "census --game poker",
    "drawn": "census --deck 2-9x4 --draw-target",
    "countdown": "sweep --game countdown --distances",
    "sample": "sweep --deck 1-50 --targets 1-60 --sample 500",
    "house": "census --deck 0-5 --order fixed --join --ops +-*/^",
}
PAGE_SIZE: int = 50
# A printed row of a hard hand.
ROW: re.Pattern[str] = re.compile(r"([\d ]+) \d+ [\d.]+ hard")

Row = dict[str, str]


def visit(page: Page, folder: str) -> None:
    page.goto(Path(folder, "index.html").resolve().as_uri())


def read(path: str) -> list[Row]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def shown(page: Page, column: int = 1) -> list[str]:
    return page.locator(f"#rows tbody td:nth-child({column})").all_inner_texts()


def listed(page: Page) -> list[str]:
    """The first column of every page from this one on."""
    cells, forward = shown(page), page.get_by_label("Next page")
    while forward.get_attribute("aria-disabled") == "false":
        forward.click()
        cells += shown(page)
    return cells


def poker_hands(wanted: Callable[[Row], bool]) -> list[str]:
    hands = [row["hand"] for row in read("poker/hands.csv") if wanted(row)]
    assert hands
    return hands


def holds(row: Row, cards: str) -> bool:
    return Counter(cards.split()) <= Counter(row["hand"].split())


def check_filters(page: Page) -> None:
    visit(page, "poker")
    page.select_option("[name=tag]", "not fraction")
    expect(page.locator("#count")).to_contain_text("1,346 of 1,820 hands: not fraction.")
    page.select_option("[name=tier]", "expert")
    assert listed(page) == poker_hands(
        lambda row: row["tier"] == "expert" and "fraction" not in row["tags"]
    )
    page.select_option("[name=tag]", "any")
    page.select_option("[name=tier]", "unsolvable")
    page.fill("[name=cards]", "7 7")
    assert listed(page) == poker_hands(lambda row: row["solvable"] == "false" and holds(row, "7 7"))

    visit(page, "drawn")
    page.fill("[name=target]", "8")
    page.select_option("[name=tier]", "unsolvable")
    rows = read("drawn/hands.csv")
    missed = [row["hand"] for row in rows if (row["target"], row["solvable"]) == ("8", "false")]
    assert missed and listed(page) == missed


def check_search(page: Page) -> None:
    visit(page, "poker")
    for typed, cards in [("8383", "3 3 8 8"), ("k, q 12", "12 12 13"), ("[10,10,4]", "4 10 10")]:
        page.fill("[name=cards]", typed)
        assert listed(page) == [r["hand"] for r in read("poker/hands.csv") if holds(r, cards)]
    for typed, why in [("xyz", "“xyz” is not a card"), ("40", "No hand here holds the card 40")]:
        page.fill("[name=cards]", typed)
        expect(page.locator("#count")).to_contain_text(why)
        assert shown(page) == []


def check_sorting(page: Page) -> None:
    visit(page, "poker")
    rated = [row for row in read("poker/hands.csv") if row["difficulty"]]
    for direction, sign in [("descending", -1), ("ascending", 1)]:
        page.get_by_role("button", name="Difficulty").click()
        expect(page.locator(f"th[aria-sort={direction}]")).to_contain_text("Difficulty")
        order = sorted((sign * float(row["difficulty"]), i) for i, row in enumerate(rated))
        assert shown(page) == [rated[i]["hand"] for _, i in order[:PAGE_SIZE]]


def check_paging(page: Page) -> None:
    visit(page, "poker")
    hands = poker_hands(lambda _: True)
    page.locator("#rows summary").first.click()
    opened = page.locator("#rows details[open] code").all_inner_texts()
    assert opened == [read("poker/solutions.csv")[0]["expression"]]
    for name, start in [("Next", PAGE_SIZE), ("Last", 1800), ("Previous", 1750), ("First", 0)]:
        button = page.get_by_label(f"{name} page")
        button.press("Enter")
        assert shown(page) == hands[start : start + PAGE_SIZE]
        expect(button).to_be_focused()
    assert page.locator("#rows details[open] code").all_inner_texts() == opened
    for typed, start in [("20", 950), ("999", 1800)]:
        page.fill("#page", typed)
        page.press("#page", "Enter")
        assert shown(page) == hands[start : start + PAGE_SIZE]
    page.check("[name=reveal]")
    expect(page.locator("#rows details:not([open])")).to_have_count(0)
    expect(page.locator("#rows code").first).to_be_visible()


def check_back_and_reload(page: Page) -> None:
    visit(page, "poker")
    page.select_option("[name=tier]", "medium")
    page.select_option("[name=tag]", "not fraction")
    page.get_by_role("button", name="Ways").click()
    page.get_by_label("Next page").click()
    hands, count = shown(page), page.inner_text("#count")
    page.get_by_role("link", name="datapackage.json").click()
    page.wait_for_url("**/datapackage.json")
    for come_back in [page.go_back, page.reload]:
        come_back()
        expect(page.locator("#count")).to_have_text(count)
        expect(page.locator("[name=tier]")).to_have_value("medium")
        expect(page.locator("[name=tag]")).to_have_value("not fraction")
        assert shown(page) == hands


def check_targets(page: Page) -> None:
    visit(page, "countdown")
    page.fill("[name=target]", "952")
    assert page.locator("#rows td").all_inner_texts()[:3] == ["952", "11,713", "88.45%"]
    page.fill("[name=target]", "100, 998-")
    assert listed(page) == ["100", "998", "999"]
    page.fill("[name=target]", "high")
    expect(page.locator("#count")).to_contain_text("“high” is not a target")
    page.fill("[name=target]", "")
    for first in ["100", "947"]:
        page.get_by_role("button", name="Of hands").click()
        assert shown(page)[0] == first

    visit(page, "sample")
    first_row = read("sample/targets.csv")[0]
    low, high = (float(first_row[f"share_of_deals_{end}"]) for end in ["low", "high"])
    assert shown(page, 4)[0] == f"{floor(1000 * low) / 10}% to {ceil(1000 * high) / 10}%"


def check_house_rules(page: Page) -> None:
    visit(page, "house")
    rows = read("house/hands.csv")
    verdicts = page.locator("[name=tier] option").all_text_contents()
    assert verdicts == ["all", "solvable", "unsolvable"]
    page.select_option("[name=tag]", "power")
    needed = [row["hand"] for row in rows if "power" in row["tags"]]
    assert len(needed) > PAGE_SIZE
    assert listed(page) == needed
    page.select_option("[name=tag]", "")
    page.fill("[name=cards]", "5 1 1")
    assert listed(page) == [row["hand"] for row in rows if holds(row, "5 1 1")]


def check_links(page: Page) -> None:
    for folder in JOBS:
        visit(page, folder)
        links = {link.get_attribute("href") for link in page.locator("#files a").all()}
        assert links == set(os.listdir(folder)) - {"index.html"}


def print_out(page: Page, paper: str) -> list[list[str]]:
    """The lines of each printed sheet."""
    page.pdf(path="page.pdf", format=paper)
    text = subprocess.check_output(["pdftotext", "-layout", "page.pdf", "-"], text=True)
    sheets = text.split("\f")[:-1]
    return [[" ".join(line.split()) for line in sheet.splitlines()] for sheet in sheets]


def check_print(page: Page) -> None:
    visit(page, "poker")
    page.select_option("[name=tier]", "hard")
    sheets = print_out(page, "A4")
    hands = poker_hands(lambda row: row["tier"] == "hard")
    assert any(f"{len(hands)} of 1,820 hands: hard." in line for sheet in sheets for line in sheet)
    tables = [sheet for sheet in sheets if any(ROW.match(line) for line in sheet)]
    printed = [row[1] for sheet in tables for row in map(ROW.match, sheet) if row]
    # pdftotext reads `1 2 2 9` as one word with wide spacing.
    assert [hand.replace(" ", "") for hand in printed] == [hand.replace(" ", "") for hand in hands]
    assert len(tables) > 2
    assert all("Hand Ways Difficulty Tags Solution" in sheet for sheet in tables)
    assert len(shown(page)) == PAGE_SIZE


def check_worksheet(page: Page) -> None:
    for name, rules, to_a_sheet in [
        ("four", "", 8),
        ("six", "--game countdown", 8),
        ("twelve", "--cards 12", 6),
    ]:
        job = f"dataset {rules} --size 60 --format html,csv --out sheets-{name}"
        subprocess.check_output([PROGRAM, *job.split()])
        page.goto(Path(f"sheets-{name}/train.html").resolve().as_uri())
        rows = read(f"sheets-{name}/train.csv")
        dealt = [cards.split() for cards in page.locator(".cards").all_inner_texts()]
        assert dealt == [row["numbers"].split() for row in rows]
        for paper in ["A4", "Letter"]:
            sheets = ["\n".join(sheet) for sheet in print_out(page, paper)]
            expected = [list(range(1, 61))[at : at + to_a_sheet] for at in range(0, 60, to_a_sheet)]
            puzzles, key = sheets[: len(expected)], sheets[len(expected) :]
            for wanted, sheet in zip(expected, puzzles, strict=True):
                numbers = [int(number) for number in re.findall(r"(\d+)\. ?Make", sheet)]
                assert numbers == wanted, (name, paper, numbers)
                assert "Name" in sheet and "and brackets." in sheet and "answer key" not in sheet
            assert all("answer key" in sheet for sheet in key)
            numbers = [int(number) for number in re.findall(r"(?m)^(\d+)\. ", "\n".join(key))]
            assert numbers == list(range(1, 61))


def check_phone(page: Page) -> None:
    page.set_viewport_size({"width": 360, "height": 740})
    for folder in JOBS:
        visit(page, folder)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for control in page.locator("button, select, summary, a, [type=search]").all():
            box = control.bounding_box()
            assert box and min(box["width"], box["height"]) >= 44, (folder, control.inner_text())
    visit(page, "poker")
    page.fill("[name=cards]", "3 3 8 8")
    expect(page.locator("#rows").get_by_text("unique fraction division")).to_be_visible()


def check_themes(page: Page) -> None:
    def is_light(selector: str, name: str) -> bool:
        colour = page.locator(selector).first.evaluate(f"node => getComputedStyle(node).{name}")
        return sum(int(part) for part in colour[4:-1].split(",")) > 3 * 128

    def lightness() -> tuple[bool, ...]:
        paper = is_light("body", "backgroundColor"), is_light("svg .paper", "fill")
        return *paper, not is_light("body", "color"), not is_light("svg text", "fill")

    visit(page, "countdown")
    assert all(lightness())
    page.emulate_media(color_scheme="dark")
    assert not any(lightness())
    page.emulate_media(media="print")
    assert all(lightness())


CHECKS: list[Callable[[Page], None]] = [
    check_filters,
    check_search,
    check_sorting,
    check_paging,
    check_back_and_reload,
    check_targets,
    check_house_rules,
    check_links,
    check_print,
    check_worksheet,
    check_phone,
    check_themes,
]


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Install chromium, and put it on the PATH.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.chdir(folder)
        for out, job in JOBS.items():
            subprocess.check_output([PROGRAM, *job.split(), "--out", out])
        browser = playwright.chromium.launch(executable_path=chromium)
        for check in CHECKS:
            with browser.new_page() as page:
                check(page)
                assert not page.page_errors(), page.page_errors()
            print(f"{check.__name__}: ok")


if __name__ == "__main__":
    main()
