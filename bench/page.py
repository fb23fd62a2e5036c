#!/usr/bin/env python3
"""Times dag-dump's page for all of zlib: writing it, opening it, and using its largest function in Chromium."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import browser
import corpus

NUM_CLICKS = 20


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def time_clicks(window: browser.Browser, stage: str) -> list[float]:
    """Clicks on lines all over the stage's text."""
    times = []
    for step in range(NUM_CLICKS):
        window.evaluate(f"""{{
            const text = document.querySelector("[data-stage={stage}] .text");
            text.scrollTop = text.scrollHeight * {step / NUM_CLICKS};
        }}""")
        window.settle()
        times.append(seconds(lambda: window.click(f"[data-stage={stage}] .item")))
        assert window.visible("#graph .node") and window.visible("#answer dd")
    return times


def main() -> None:
    args = corpus.options(__doc__).parse_args()
    program = corpus.build("zlib", corpus.zlib, args.target, args.flavour)
    with tempfile.TemporaryDirectory() as folder, browser.start() as window:
        page = Path(folder) / "zlib.html"
        command = [str(Path(args.backend).with_name("dag-dump")), f"-O{args.level}", str(program), "-o", str(page)]
        print(f"written in {seconds(lambda: subprocess.run(command, check=True)):.1f} s")
        print(f"{page.stat().st_size / 1e6:.1f} MB")
        print(f"opened in {seconds(lambda: window.open(page)):.2f} s")
        window.type("inflate")
        print(f"inflate shown in {seconds(lambda: window.press('Enter')):.2f} s")
        assert window.texts("#name") == ["inflate"]
        for stage in ("ir", "assembly"):
            times = time_clicks(window, stage)
            print(f"a click in {stage} is painted after {1000 * statistics.median(times):.0f} ms, "
                  f"at worst {1000 * max(times):.0f} ms")


if __name__ == "__main__":
    main()
