"""The table's controls, the links and the Back button."""

import os
from collections import Counter
from math import ceil, floor

from .reports import JOBS, PAGE_SIZE, Row, poker_hands, read
from .tab import Tab

NEXT: str = "[aria-label='Next page']"


def shown(tab: Tab, column: int = 1) -> list[str]:
    return tab.texts(f"#rows tbody td:nth-child({column})")


def listed(tab: Tab) -> list[str]:
    """The first column of every page from this one on."""
    cells = shown(tab)
    while tab.each(NEXT, "node.ariaDisabled") == ["false"]:
        tab.click(NEXT)
        cells += shown(tab)
    return cells


def sort_by(tab: Tab, heading: str) -> None:
    tab.click(f"#rows th:nth-child({tab.texts('#rows th').index(heading) + 1}) button")


def holds(row: Row, cards: str) -> bool:
    return Counter(cards.split()) <= Counter(row["hand"].split())


def check_filters(tab: Tab) -> None:
    tab.visit("poker")
    tab.choose("[name=tag]", "not fraction")
    assert "1,346 of 1,820 hands: not fraction." in tab.text("#count")
    tab.choose("[name=tier]", "expert")
    assert listed(tab) == poker_hands(
        lambda row: row["tier"] == "expert" and "fraction" not in row["tags"]
    )
    tab.choose("[name=tag]", "any")
    tab.choose("[name=tier]", "unsolvable")
    tab.fill("[name=cards]", "7 7")
    assert listed(tab) == poker_hands(lambda row: row["solvable"] == "false" and holds(row, "7 7"))

    tab.visit("drawn")
    tab.fill("[name=target]", "8")
    tab.choose("[name=tier]", "unsolvable")
    rows = read("drawn/hands.csv")
    missed = [row["hand"] for row in rows if (row["target"], row["solvable"]) == ("8", "false")]
    assert missed and listed(tab) == missed


def check_search(tab: Tab) -> None:
    tab.visit("poker")
    for typed, cards in [("8383", "3 3 8 8"), ("k, q 12", "12 12 13"), ("[10,10,4]", "4 10 10")]:
        tab.fill("[name=cards]", typed)
        assert listed(tab) == [r["hand"] for r in read("poker/hands.csv") if holds(r, cards)]
    for typed, why in [("xyz", "“xyz” is not a card"), ("40", "This deck has no card 40.")]:
        tab.fill("[name=cards]", typed)
        assert why in tab.text("#count")
        assert shown(tab) == []
    tab.fill("[name=cards]", "K1010a")
    assert shown(tab) == ["1 10 10 13"]

    tab.visit("classic")
    no_hand = "This deck has no hand 1 11 12 13: it has no card 11, 12 or 13."
    for typed, why in [
        ("K Q J A", no_hand),
        ("1 11 12 13", no_hand),
        ("kqja", no_hand),
        ("3 12", "This deck has no card 12."),
        ("12345", "That reads as the 5 cards 1 2 3 4 5, and a hand has 4."),
    ]:
        tab.fill("[name=cards]", typed)
        assert (tab.text("#count"), shown(tab)) == (why, [])

    tab.visit("few")
    dealt = {card for row in read("few/hands.csv") for card in row["hand"].split()}
    undealt = next(str(card) for card in range(111, 1000) if str(card) not in dealt)
    tab.fill("[name=cards]", undealt)
    assert tab.text("#count") == f"0 of 60 deals: holding {undealt}."


def check_sorting(tab: Tab) -> None:
    tab.visit("poker")
    rated = [row for row in read("poker/hands.csv") if row["difficulty"]]
    for direction, sign in [("descending", -1), ("ascending", 1)]:
        sort_by(tab, "Difficulty")
        assert tab.text(f"th[aria-sort={direction}]") == "Difficulty"
        order = sorted((sign * float(row["difficulty"]), i) for i, row in enumerate(rated))
        assert shown(tab) == [rated[i]["hand"] for _, i in order[:PAGE_SIZE]]


def check_paging(tab: Tab) -> None:
    tab.visit("poker")
    hands = poker_hands(lambda _: True)
    tab.click("#rows summary")
    opened = tab.texts("#rows code")
    assert opened == [read("poker/solutions.csv")[0]["expression"]]
    for name, start in [("Next", PAGE_SIZE), ("Last", 1800), ("Previous", 1750), ("First", 0)]:
        tab.press_enter(f"[aria-label='{name} page']")
        assert shown(tab) == hands[start : start + PAGE_SIZE]
        assert tab.evaluate("document.activeElement.ariaLabel") == f"{name} page"
    assert tab.texts("#rows code") == opened
    for typed, start in [("20", 950), ("999", 1800)]:
        tab.fill("#page", typed)
        tab.press_enter("#page")
        assert shown(tab) == hands[start : start + PAGE_SIZE]
    tab.click("[name=reveal]")
    assert tab.texts("#rows code") and not tab.texts("#rows details:not([open])")


def check_show_solutions(tab: Tab) -> None:
    tab.visit("poker")
    easiest = {row["hand"]: row["easiest"] for row in read("poker/hands.csv")}
    hardest = [easiest[hand] for hand in tab.texts(".grid td:first-child")]
    assert hardest and not tab.texts("code")
    tab.each("[name=reveal]", "node.scrollIntoView({ block: 'center' })")
    top = tab.boxes("[name=reveal]")[0]["top"]
    tab.click("[name=reveal]")
    assert tab.texts(".grid code") == hardest
    assert abs(tab.boxes("[name=reveal]")[0]["top"] - top) < 2
    tab.reload()
    assert tab.texts(".grid code") == hardest
    tab.click("[name=reveal]")
    assert not tab.texts("code")


def check_back_and_reload(tab: Tab) -> None:
    tab.visit("poker")
    tab.choose("[name=tier]", "medium")
    tab.choose("[name=tag]", "not fraction")
    sort_by(tab, "Ways")
    tab.click(NEXT)
    hands, count = shown(tab), tab.text("#count")
    tab.click("a[href='datapackage.json']")
    tab.wait_for("location.href.endsWith('/datapackage.json')")
    for come_back in [tab.back, tab.reload]:
        come_back()
        assert tab.text("#count") == count
        assert tab.each("select", "node.value") == ["medium", "not fraction"]
        assert shown(tab) == hands


def check_targets(tab: Tab) -> None:
    tab.visit("countdown")
    tab.fill("[name=target]", "952")
    assert tab.texts("#rows td")[:3] == ["952", "11,713", "88.45%"]
    tab.fill("[name=target]", "100, 998-")
    assert listed(tab) == ["100", "998", "999"]
    tab.fill("[name=target]", "high")
    assert "“high” is not a target" in tab.text("#count")
    tab.fill("[name=target]", "")
    for first in ["100", "947"]:
        sort_by(tab, "Of hands")
        assert shown(tab)[0] == first

    tab.visit("sample")
    first_row = read("sample/targets.csv")[0]
    low, high = (float(first_row[f"share_of_deals_{end}"]) for end in ["low", "high"])
    assert shown(tab, 4)[0] == f"{floor(1000 * low) / 10}% to {ceil(1000 * high) / 10}%"


def check_one_hand(tab: Tab) -> None:
    tab.visit("fours")
    rows = read("fours/targets.csv")
    for verdict, hands, word in [("solvable", "1", "yes"), ("unsolvable", "0", "no")]:
        tab.choose("[name=tier]", verdict)
        assert set(shown(tab, 2)) == {word}
        assert listed(tab) == [row["target"] for row in rows if row["solvable_hands"] == hands]


def check_house_rules(tab: Tab) -> None:
    tab.visit("unrated")
    assert tab.each("[name=tier] option", "node.text") == ["all", "solvable", "unsolvable"]
    tab.visit("house")
    rows = read("house/hands.csv")
    tab.choose("[name=tier]", "expert")
    assert listed(tab) == [row["hand"] for row in rows if row["tier"] == "expert"]
    tab.choose("[name=tier]", "all")
    tab.choose("[name=tag]", "power")
    needed = [row["hand"] for row in rows if "power" in row["tags"]]
    assert len(needed) > PAGE_SIZE
    assert listed(tab) == needed
    tab.choose("[name=tag]", "any")
    tab.fill("[name=cards]", "5 1 1")
    assert listed(tab) == [row["hand"] for row in rows if holds(row, "5 1 1")]


def check_links(tab: Tab) -> None:
    for folder in JOBS:
        tab.visit(folder)
        links = set(tab.each("#files a", "node.getAttribute('href')"))
        assert links == set(os.listdir(folder)) - {"index.html"}
