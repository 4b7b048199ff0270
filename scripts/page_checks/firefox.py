"""Debian's Firefox, through WebDriver BiDi. Playwright needs commands that this release lacks."""

import json
import shutil
import subprocess
import sys
import tempfile
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from websockets.sync.client import ClientConnection, connect

from .tab import PATIENCE_SECONDS, Tab

# WebDriver's codes for keys.
BACKSPACE, ENTER, HOME, DOWN = "\ue003", "\ue007", "\ue011", "\ue015"

Message = dict[str, Any]


class Firefox(Tab):
    def __init__(self, socket: ClientConnection) -> None:
        self.socket: ClientConnection = socket
        self.sent: int = 0
        self.thrown: list[str] = []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context: str = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method: str, **params: Any) -> Message:
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(PATIENCE_SECONDS)))["type"] == "event":
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.thrown.append(message["params"]["text"])
        assert message["type"] == "success", (method, params, message)
        return dict(message["result"])

    def command(self, name: str, **params: Any) -> Message:
        return self.send(f"browsingContext.{name}", context=self.context, **params)

    def run(self, expression: str) -> Message:
        target = {"context": self.context}
        ran = self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert ran["type"] == "success", (expression, ran)
        return dict(ran["result"])

    def act(self, device: str, actions: list[Message]) -> None:
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def type(self, selector: str, keys: str) -> None:
        self.run(f"document.querySelector({json.dumps(selector)}).focus()")
        self.act("key", [{"type": way, "value": k} for k in keys for way in ["keyDown", "keyUp"]])

    def load(self, url: str) -> None:
        self.command("navigate", url=url, wait="complete")

    def back(self) -> None:
        left = self.evaluate("location.href")
        self.command("traverseHistory", delta=-1)
        self.wait_for(f"location.href !== {json.dumps(left)} && document.readyState === 'complete'")

    def reload(self) -> None:
        self.command("reload", wait="complete")

    def resize(self, width: int, height: int) -> None:
        self.command("setViewport", viewport={"width": width, "height": height})

    def evaluate(self, expression: str) -> Any:
        return json.loads(self.run(f"JSON.stringify(({expression}) ?? null)")["value"])

    def click(self, selector: str) -> None:
        node = f"document.querySelector({json.dumps(selector)})"
        found = self.run(f"{node}.scrollIntoView({{ block: 'nearest' }}), {node}")
        origin = {"type": "element", "element": {"sharedId": found["sharedId"]}}
        move: Message = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        press = [{"type": way, "button": 0} for way in ["pointerDown", "pointerUp"]]
        self.act("pointer", [move, *press])

    def fill(self, selector: str, text: str) -> None:
        self.each(selector, "node.select()")
        self.type(selector, text or BACKSPACE)

    def choose(self, selector: str, label: str) -> None:
        self.type(selector, HOME + DOWN * self.each(f"{selector} option", "node.text").index(label))

    def press_enter(self, selector: str) -> None:
        self.type(selector, ENTER)

    def pdf(self, width_cm: float, height_cm: float) -> bytes:
        printed = self.command("print", page={"width": width_cm, "height": height_cm})
        return b64decode(printed["data"])

    def errors(self) -> list[str]:
        return self.thrown


@contextmanager
def firefox() -> Iterator[Firefox]:
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        sys.exit("Install firefox-esr, and put it on the PATH.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--offline", "--profile", profile, "--remote-debugging-port=0"]
        log, address = Path(profile, "output.log"), Path(profile, "WebDriverBiDiServer.json")
        with log.open("w") as output:
            process = subprocess.Popen([program, *flags], stdout=output, stderr=output)
        try:
            deadline = monotonic() + 2 * PATIENCE_SECONDS
            while not (address.exists() and address.stat().st_size):
                assert process.poll() is None and monotonic() < deadline, log.read_text()
                sleep(0.05)
            url = "ws://{ws_host}:{ws_port}/session".format(**json.loads(address.read_text()))
            with connect(url, max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
            process.wait()
