"""The layout on a phone, and the themes."""

from .chromium import Chromium
from .reports import JOBS, WORKSHEETS
from .tab import Tab

PHONE: tuple[int, int] = (360, 740)


def fits_the_width(tab: Tab) -> bool:
    return tab.each("html", "node.scrollWidth === node.clientWidth") == [True]


def check_phone(tab: Tab) -> None:
    tab.resize(*PHONE)
    for folder in JOBS:
        tab.visit(folder)
        assert fits_the_width(tab), folder
        for box in tab.boxes("button, select, summary, a, [type=search]"):
            assert min(box["width"], box["height"]) >= 44, (folder, box)
    tab.visit("poker")
    tab.fill("[name=cards]", "3 3 8 8")
    assert "unique fraction division" in tab.text("#rows td.words")


def check_worksheet_on_a_phone(tab: Tab) -> None:
    tab.resize(*PHONE)
    for name in WORKSHEETS:
        tab.visit(name, "train.html")
        assert fits_the_width(tab), name
        assert (
            max(
                tab.each(
                    "header h1", "node.offsetHeight / parseFloat(getComputedStyle(node).lineHeight)"
                )
            )
            < 1.5
        ), name


def check_heat_map(tab: Tab) -> None:
    tab.resize(*PHONE)
    tab.visit("countdown")
    assert tab.each("#heat .scroll", "(node.scrollLeft = node.scrollWidth, node.scrollLeft)")[0] > 0
    labels = "#heat p, #heat text:not([text-anchor=middle])"
    assert {"1", "100", "a card that the hand holds", "target"} < set(
        tab.each(labels, "node.textContent")
    )
    assert all(0 <= box["left"] < box["right"] <= PHONE[0] for box in tab.boxes(labels))
    rows = sorted({(box["top"], box["bottom"]) for box in tab.boxes("#heat .cells g rect")})
    for (top, bottom), label in zip(rows, tab.boxes("#heat .labels text"), strict=True):
        assert abs(label["top"] + label["bottom"] - top - bottom) / 2 < 2


def check_themes(tab: Chromium) -> None:
    def is_light(selector: str, name: str) -> bool:
        colour = tab.each(selector, f"getComputedStyle(node).{name}")[0]
        return sum(int(part) for part in colour[4:-1].split(",")) > 3 * 128

    def lightness() -> tuple[bool, ...]:
        paper = is_light("body", "backgroundColor"), is_light("svg .paper", "fill")
        return *paper, not is_light("body", "color"), not is_light("svg text", "fill")

    tab.visit("countdown")
    assert all(lightness())
    tab.page.emulate_media(color_scheme="dark")
    assert not any(lightness())
    tab.page.emulate_media(media="print")
    assert all(lightness())
    tab.page.emulate_media(color_scheme="light", media="null")
