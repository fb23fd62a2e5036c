"""Opens a page of dag-dump in headless Chromium and uses it with mouse and keyboard.

browse.py clicks PAGE   checks the page of `sum` in functions.ll
browse.py names PAGE    prints the title, and checks that no name became markup
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


class Browser:
    """Speaks the DevTools protocol through two pipes."""

    def __init__(self, profile: str, page: Path) -> None:
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--remote-debugging-pipe", "--window-size=2400,1000",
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
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self.evaluate("location.protocol === 'file:' && document.readyState === 'complete'"):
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
        self.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def texts(self, selector: str) -> list[str]:
        return list(self.evaluate(f"[...document.querySelectorAll({selector!r})].map((e) => e.textContent)"))

    def locate(self, selector: str, text: str = "") -> dict[str, float]:
        return dict(self.evaluate(f"""{{
            const found = [...document.querySelectorAll({selector!r})].find((e) => e.textContent.includes({text!r}));
            const box = found.getBoundingClientRect();
            ({{x: box.left + Math.min(box.width / 2, 30), y: box.top + box.height / 2}});
        }}"""))

    def mouse(self, kind: str, **params: Any) -> None:
        self.call("Input.dispatchMouseEvent", type=kind, **params)

    def click(self, selector: str, text: str = "", count: int = 1) -> None:
        place = self.locate(selector, text)
        for kind in ("mousePressed", "mouseReleased"):
            self.mouse(kind, button="left", clickCount=count, **place)
        self.settle()

    def press(self, key: str) -> None:
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key)

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.wait()

    def complaints(self) -> list[dict[str, Any]]:
        bad = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        return [event for event in self.events if event.get("method") in bad]


def check_following(browser: Browser) -> None:
    def lit(stage: str) -> str:
        return "\n".join(browser.texts(f"[data-stage={stage}] .item:is(.related, .chosen)"))

    assert browser.texts("section h2") == ["ir", "built", "legalized", "combined", "selected", "allocated", "assembly"]
    browser.click("[data-stage=ir] .item", "%product = mul")
    for stage in ("built", "legalized", "combined"):
        assert "i32 = mul" in lit(stage) and "load" not in lit(stage), lit(stage)
        assert "mul" in browser.texts(f"[data-stage={stage}] svg .related")[0]
    assert "IMUL32r" in lit("selected") and "IMUL32r" in lit("allocated") and "imull" in lit("assembly")
    assert "matches" in browser.texts("#reasons")[0]

    browser.click("[data-stage=assembly] .item", "cmpq")
    assert "icmp ult" in lit("ir") and "mul" not in lit("ir"), lit("ir")
    assert "setcc" in lit("legalized")
    browser.click("[data-stage=built] button", "fit")
    browser.click("[data-stage=built] svg text", "load")
    assert lit("ir").startswith("%element = load"), lit("ir")
    browser.click("[data-stage=built] svg a text", "t3: i32")
    assert lit("ir") == "i32 %scale", lit("ir")
    browser.press("Escape")
    assert not browser.texts(".related, .chosen")


def check_panning(browser: Browser) -> None:
    def view() -> list[float]:
        text = browser.evaluate("document.querySelector('[data-stage=built] svg').getAttribute('viewBox')")
        return [float(number) for number in text.split()]

    place, start = browser.locate("[data-stage=built] .graph"), view()
    browser.mouse("mousePressed", button="left", clickCount=1, **place)
    for kind in ("mouseMoved", "mouseReleased"):
        browser.mouse(kind, button="left", x=place["x"] + 50, y=place["y"] - 50)
    assert view()[0] < start[0] and view()[1] > start[1] and view()[2] == start[2], (start, view())
    assert not browser.texts(".chosen")
    browser.mouse("mouseWheel", deltaX=0, deltaY=-300, **place)
    browser.settle()
    assert view()[2] < start[2]
    browser.click("[data-stage=built] button", "fit")
    assert view() == start


def check_searching(browser: Browser) -> None:
    browser.press("/")
    browser.call("Input.insertText", text="VOLATILE")
    assert browser.texts("#matches") == ["4 found"]
    assert len(browser.texts("svg .match")) == 3
    browser.press("Enter")
    browser.press("Enter")
    assert browser.texts("#matches") == ["2 of 4"]
    assert "store" in browser.texts("[data-stage=built] .item.chosen")[0]

    browser.click("nav button", "legalized")
    assert browser.texts("section[hidden] h2") == ["legalized"]
    browser.click("h2", "selected", count=2)
    assert browser.texts("section:not([hidden]) h2") == ["selected"]


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile, Path(sys.argv[2]))
        try:
            if sys.argv[1] == "clicks":
                check_following(browser)
                check_panning(browser)
                check_searching(browser)
            else:
                print(browser.texts("#name")[0])
                assert not browser.texts("img, b, i")
                assert "<!--" in browser.texts("[data-stage=ir] .item")[0]
            assert not browser.complaints(), browser.complaints()
        finally:
            browser.close()


if __name__ == "__main__":
    main()
