"""How soon the pages and the command line answer, in a real browser: python -m benchmarks.interfaces [FILE ...]

Each time runs from the press of the mouse or key to the last change to the page, and is the median of three.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import pandas as pd
from playwright.sync_api import Browser, Page

from benchmarks.cases import Case, from_file, made_up, seconds
from benchmarks.dashboard import MORROW, button, chromium, go_to, serving, settle
from core.data.step import Step
from core.evaluation.fit import fit
from core.runs.records import Run
from core.runs.store import Store

REPEATS = 3
STOPWATCH = """
for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => (window.began = performance.now()), true);
// A chart counts when it is first drawn, and not while its curves ease in. A canvas's children are unseen.
new MutationObserver((changes) => {
  const counts = ({target}) => target.isConnected && !target.closest(".morrow-chart *, #js-plotly-tester, canvas");
  if (changes.some(counts)) window.changed = performance.now();
}).observe(document, {subtree: true, childList: true});
window.plot = (title) => document.querySelector(`.js-plotly-plot[aria-label^="${title}"]`);
"""
AT_REST = """document.querySelector('[data-test-script-state="notRunning"]') && performance.now() - changed > 800"""
FIRST_POINT = (
    """plot("Loss")?.view !== before && plot("Loss")?.data.some((t) => t.name == "Validation" && t.x.length)"""
)
VERDICT = """plot("Loss")?.view !== before && document.body.innerText.includes("than the best simple rule")
    && plot("Predicted")?.data.some((trace) => trace.name == "Predicted")"""


def until(page: Page, condition: str) -> float:
    script = f"() => ({condition}) && performance.now() - began"
    return float(page.wait_for_function(script, timeout=120_000).json_value()) / 1000


def answer(page: Page, action: Callable[[], object]) -> float:
    action()
    page.wait_for_timeout(800)
    until(page, AT_REST)
    return float(page.evaluate("changed - began")) / 1000


def training(page: Page) -> tuple[float, float]:
    until(page, AT_REST)
    page.evaluate("window.before = plot('Loss')?.view")
    button(page, "Train").click()
    return until(page, FIRST_POINT), until(page, VERDICT)


def turn_knob(page: Page) -> None:
    box = page.get_by_role("spinbutton", name="Hidden size, exactly")
    box.fill(str(int(box.input_value()) + 1))
    page.keyboard.press("Enter")


def in_browser(browser: Browser, url: str) -> dict[str, float]:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(STOPWATCH)
    page.goto(url)
    settle(page)
    go_to(page, "Train")
    first, whole = zip(*(training(page) for _ in range(REPEATS)), strict=True)
    row = {"first point": median(first), "verdict": median(whole)}
    until(page, AT_REST)
    row["knob"] = median(answer(page, partial(turn_knob, page)) for _ in range(REPEATS))
    names = ("Data", "Train", "Compare", "Tune", "Forecast")
    tours = [{name: answer(page, page.get_by_role("link", name=name).click) for name in names} for _ in range(REPEATS)]
    page.close()
    return row | {name: median(tour[name] for tour in tours) for name in names}


def fill_with_runs(store: Store, case: Case, count: int) -> None:
    (data,), result = store.save([case.dataset]), fit(case.dataset, case.plan())
    for number in range(count):
        store.finish(store.begin(Run(name=f"Run {number}", data=data, plan=case.plan()), data), result)


def measure(browser: Browser, case: Case, home: Path, runs: int = 0) -> dict[str, float]:
    (data,) = Store(home).save([case.dataset])
    if runs:
        fill_with_runs(Store(home), case, runs)
    page = browser.new_page()
    page.add_init_script(STOPWATCH)
    began = perf_counter()
    with serving(home) as server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function("document.body?.innerText.includes('Train on this data')")
        row = {"cold, to the page": perf_counter() - began}
        page.wait_for_function("plot('Readings')")
        row["cold, to its chart"] = perf_counter() - began
        page.wait_for_timeout(5000)
        page.close()
        row |= in_browser(browser, f"{server.url}/?data={data.id}")
    run = partial(subprocess.run, env=os.environ | {"MORROW_HOME": str(home)}, check=True, capture_output=True)
    row["morrow --help"] = seconds(partial(run, [*MORROW, "--help"]), REPEATS)
    row["morrow train"] = seconds(partial(run, [*MORROW, "train", data.id]))
    return row


def main() -> None:
    days = made_up(3653, Step(unit="day"), 2)
    cases = [days, made_up(35_064, Step(unit="hour"), 11), made_up(1_000_000, Step(unit="minute", count=10), 10)]
    cases += [from_file(Path(file)) for file in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        table = {case.name: measure(browser, case, Path(folder) / str(number)) for number, case in enumerate(cases)}
        table["1,000 saved runs"] = measure(browser, days, Path(folder) / "full", 1000)
    print("Seconds:", pd.DataFrame(table).round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main()
