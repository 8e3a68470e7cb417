"""Make the README's screenshot from the running product: python -m benchmarks.screenshot"""

import tempfile
from pathlib import Path

from benchmarks.dashboard import ROOT, chart, chromium, press, serving, verdict


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder) / "home") as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{server.url}/train")
        for _ in range(2):  # A worker's first run includes its start-up.
            press(page, "Train")
            verdict(page).wait_for()
        chart(page, "Loss").wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(3000)
        page.screenshot(path=ROOT / "assets" / "screenshot.png")


if __name__ == "__main__":
    main()
