"""What `progress=True` shows. It goes through `sys.stderr`, so a notebook shows it too."""

import sys


class Line:
    """One line of text, which is written over as the job goes on."""

    def __init__(self) -> None:
        self.shown: str = ""

    def __call__(self, done: int, total: int | None, unit: str) -> None:
        text = f"{done:,} of {total:,} {unit} ({done / total:.0%})" if total else f"{done:,} {unit}"
        print(f"\r{text:<{len(self.shown)}}", end="", file=sys.stderr, flush=True)
        self.shown = text

    def end(self) -> None:
        if self.shown:
            print(file=sys.stderr, flush=True)
