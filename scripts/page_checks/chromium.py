"""Debian's Chromium, through Playwright."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Error, Page, sync_playwright

from .tab import Tab


class Chromium(Tab):
    def __init__(self, page: Page) -> None:
        self.page: Page = page
        self.thrown: list[str] = []
        page.on("pageerror", self.note)

    def note(self, error: Error) -> None:
        self.thrown.append(error.message)

    def load(self, url: str) -> None:
        self.page.goto(url)

    def back(self) -> None:
        self.page.go_back()

    def reload(self) -> None:
        self.page.reload()

    def resize(self, width: int, height: int) -> None:
        self.page.set_viewport_size({"width": width, "height": height})

    def evaluate(self, expression: str) -> Any:
        return self.page.evaluate(expression)

    def click(self, selector: str) -> None:
        self.page.click(selector)

    def fill(self, selector: str, text: str) -> None:
        self.page.fill(selector, text)

    def choose(self, selector: str, label: str) -> None:
        self.page.select_option(selector, label=label)

    def press_enter(self, selector: str) -> None:
        self.page.press(selector, "Enter")

    def pdf(self, width_cm: float, height_cm: float) -> bytes:
        return self.page.pdf(width=f"{width_cm}cm", height=f"{height_cm}cm")

    def errors(self) -> list[str]:
        return self.thrown


@contextmanager
def chromium() -> Iterator[Chromium]:
    program = shutil.which("chromium") or sys.exit("Install chromium, and put it on the PATH.")
    with sync_playwright() as playwright:
        yield Chromium(playwright.chromium.launch(executable_path=program).new_page())
