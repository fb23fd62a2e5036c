"""Opens a page of dag-dump in headless Chromium, on a laptop's screen, and uses it with mouse and keyboard."""

import base64
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

WIDTH, HEIGHT = 1366, 768
KEY_CODES = {"Enter": 13, "Tab": 9, "Escape": 27}


class Browser:
    """Speaks the DevTools protocol through two pipes."""

    def __init__(self, profile: str) -> None:
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--remote-debugging-pipe",
                 f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null', "sh", *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.last_id = 0
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=WIDTH, height=HEIGHT, deviceScaleFactor=1, mobile=False)

    def open(self, page: Path, function: str = "") -> None:
        address = page.resolve().as_uri()
        self.call("Page.navigate", url=f"{address}#{function}" if function else address)
        while not self.evaluate(f"location.href.startsWith({address!r}) && document.readyState === 'complete'"):
            self.events.append(self.receive())
        self.settle()

    def receive(self) -> Any:
        assert self.process.stdout
        message = bytearray()
        while (byte := self.process.stdout.read(1)) != b"\0":
            assert byte, "Chromium has ended"
            message += byte
        return json.loads(message)

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.last_id:
            self.events.append(message)
        assert "result" in message, message
        return message["result"]

    def evaluate(self, code: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self) -> None:
        """Waits until the page has unpacked its function and is painted."""
        while self.evaluate("""new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(
                                 () => done(document.body.ariaBusy === "true"))))"""):
            self.check_no_complaint()

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(f"[...document.querySelectorAll({selector!r})].map((e) => e.textContent)"))

    def find_visible(self, selector: str) -> list[dict[str, Any]]:
        """The text and a point of each such element that is on the screen, and that nothing covers."""
        return list(self.evaluate(f"""[...document.querySelectorAll({selector!r})].flatMap((found) => {{
            const box = found.getBoundingClientRect();
            const x = box.left + Math.min(box.width / 2, 30), y = box.top + box.height / 2;
            return found.contains(document.elementFromPoint(x, y)) ? {{text: found.textContent, x, y}} : [];
        }})"""))

    def visible(self, selector: str) -> str:
        return "\n".join(each["text"] for each in self.find_visible(selector))

    def locate(self, selector: str, text: str = "") -> dict[str, float]:
        found = [each for each in self.find_visible(selector) if text in each["text"]]
        assert found, f"no {selector} with {text!r} is in view"
        return {"x": found[0]["x"], "y": found[0]["y"]}

    def mouse(self, kind: str, **params: Any) -> None:
        self.call("Input.dispatchMouseEvent", type=kind, **params)

    def click(self, selector: str, text: str = "", count: int = 1) -> None:
        place = self.locate(selector, text)
        for kind in ("mousePressed", "mouseReleased"):
            self.mouse(kind, button="left", clickCount=count, **place)
        self.settle()

    def drag(self, selector: str, dx: int, dy: int) -> None:
        place = self.locate(selector)
        self.mouse("mousePressed", button="left", clickCount=1, **place)
        for kind in ("mouseMoved", "mouseReleased"):
            self.mouse(kind, button="left", x=place["x"] + dx, y=place["y"] + dy)
        self.settle()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=KEY_CODES.get(key, 0),
                      text="\r" if key == "Enter" else "")
        self.settle()

    def type(self, text: str) -> None:
        self.call("Input.insertText", text=text)

    def search(self, text: str) -> str:
        """Returns what the page says of the matches."""
        if self.texts("#search:focus"):
            self.press("Escape")
        self.press("/")
        self.type(text)
        return self.texts("#matches")[0]

    def set_dark(self, is_dark: bool) -> None:
        scheme = {"name": "prefers-color-scheme", "value": "dark" if is_dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])

    def save_screenshot(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def check_no_complaint(self) -> None:
        bad = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        complaints = [event for event in self.events if event.get("method") in bad]
        assert not complaints, complaints

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.wait()


@contextmanager
def start() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            yield browser
            browser.check_no_complaint()
        finally:
            browser.close()
