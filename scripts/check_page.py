"""Works the report page and prints a worksheet in Chromium and in Firefox, and compares them with
the data files.

Usage: python scripts/check_page.py PATH/TO/make24
"""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from page_checks import controls, looks, paper, reports
from page_checks.chromium import chromium
from page_checks.firefox import firefox
from page_checks.tab import DESKTOP, Tab

Browser = TypeVar("Browser", bound=Tab)

CHECKS: list[Callable[[Tab], None]] = [
    controls.check_filters,
    controls.check_search,
    controls.check_sorting,
    controls.check_paging,
    controls.check_show_solutions,
    controls.check_back_and_reload,
    controls.check_targets,
    controls.check_one_hand,
    controls.check_house_rules,
    controls.check_links,
    paper.check_print,
    looks.check_phone,
    looks.check_worksheet_on_a_phone,
    looks.check_heat_map,
]


def run(tab: Browser, *checks: Callable[[Browser], None]) -> None:
    for check in checks:
        print(f"{type(tab).__name__}, {check.__name__}: ", end="", flush=True)
        tab.load("about:blank")
        tab.resize(*DESKTOP)
        check(tab)
        assert not tab.errors(), tab.errors()
        print("ok")


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        reports.write(program)
        with chromium() as tab:
            run(tab, *CHECKS, paper.check_every_worksheet, looks.check_themes)
        with firefox() as other:
            run(other, *CHECKS, paper.check_one_worksheet)


if __name__ == "__main__":
    main()
