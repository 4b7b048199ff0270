"""What a check can do with a page, in any browser."""

import json
from abc import ABC, abstractmethod
from pathlib import Path
from time import monotonic, sleep
from typing import Any

PATIENCE_SECONDS: int = 30
DESKTOP: tuple[int, int] = (1280, 720)


class Tab(ABC):
    """Selectors are CSS. A click or a key is real input, and goes to the first match."""

    @abstractmethod
    def load(self, url: str) -> None: ...

    @abstractmethod
    def back(self) -> None: ...

    @abstractmethod
    def reload(self) -> None: ...

    @abstractmethod
    def resize(self, width: int, height: int) -> None: ...

    @abstractmethod
    def evaluate(self, expression: str) -> Any: ...

    @abstractmethod
    def click(self, selector: str) -> None: ...

    @abstractmethod
    def fill(self, selector: str, text: str) -> None: ...

    @abstractmethod
    def choose(self, selector: str, label: str) -> None: ...

    @abstractmethod
    def press_enter(self, selector: str) -> None: ...

    @abstractmethod
    def pdf(self, width_cm: float, height_cm: float) -> bytes: ...

    @abstractmethod
    def errors(self) -> list[str]:
        """What the scripts of its pages have thrown."""

    def visit(self, folder: str, file: str = "index.html") -> None:
        self.load(Path(folder, file).resolve().as_uri())

    def each(self, selector: str, expression: str) -> list[Any]:
        """The value of an expression in `node`, for every match."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(f"{nodes}.map((node) => {expression})"))

    def texts(self, selector: str) -> list[str]:
        """The text of every match that is on show."""
        texts = self.each(selector, "node.checkVisibility() ? node.innerText : null")
        return [text for text in texts if text is not None]

    def text(self, selector: str) -> str:
        (text,) = self.texts(selector)
        return text

    def boxes(self, selector: str) -> list[dict[str, float]]:
        return self.each(selector, "node.getBoundingClientRect().toJSON()")

    def wait_for(self, condition: str) -> None:
        deadline = monotonic() + PATIENCE_SECONDS
        while not self.evaluate(condition):
            assert monotonic() < deadline, condition
            sleep(0.02)
