"""A real server and a real browser, for the browser tests, the page timings and the screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import requests
from playwright.sync_api import Browser, Locator, Page, sync_playwright
from playwright.sync_api import TimeoutError as BrowserTimeout

ROOT = Path(__file__).resolve().parents[1]
MORROW = [sys.executable, str(ROOT / "__main__.py")]
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
STILL = """() => !document.querySelector('[data-testid="stSkeleton"]')
    && !document.getAnimations().some((one) => one.playState == "running" && one.effect.target.matches("details"))"""
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


class NoBrowser(Exception):
    pass


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    home: Path
    log: Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def serving(home: Path, **variables: str) -> Iterator[Server]:
    port, log = free_port(), home.with_suffix(".log")
    environment = os.environ | variables | {"MORROW_HOME": str(home)}
    with log.open("ab") as output:
        command = [*MORROW, "--port", str(port), "--no-browser"]
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, cwd=home.parent)
    server = Server(f"http://127.0.0.1:{port}", process, home, log)
    try:
        for _ in range(2400):
            with suppress(requests.ConnectionError):
                if process.poll() is not None or requests.get(f"{server.url}/_stcore/health", timeout=30).ok:
                    break
            time.sleep(0.05)
        yield server
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, BROWSERS)), playwright.chromium.executable_path)
        if not Path(path).exists():
            raise NoBrowser("No browser. Install Chromium, or run: .venv/bin/playwright install chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def settle(page: Page) -> None:
    """Wait for the rerun that an action has just begun, and until nothing will move from under the next click."""
    page.wait_for_timeout(250)
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    page.wait_for_function(STILL)


def button(page: Page, name: str) -> Locator:
    """One of the page's own. During a slow rerun Streamlit's header has a Stop button too."""
    return page.get_by_role("button", name=name, exact=True).and_(page.locator(":not([kind=header])"))


def unfold(page: Page, title: str) -> None:
    page.get_by_text(title).click()
    settle(page)


def press(page: Page, name: str) -> None:
    button(page, name).click()
    settle(page)


def go_to(page: Page, name: str) -> None:
    page.get_by_role("link", name=name).click()
    settle(page)


def type_in(page: Page, label: str, text: object) -> None:
    page.get_by_label(label, exact=True).filter(visible=True).fill(str(text))
    page.keyboard.press("Enter")
    settle(page)


def pick(page: Page, label: str, option: str) -> None:
    box = page.get_by_role("combobox", name=label, exact=True)
    # The list now and then closes before the click lands, and is then opened again.
    for _ in range(6):
        box.click()
        box.fill(option)
        with suppress(BrowserTimeout):
            page.get_by_role("option", name=option).first.click(timeout=10_000)
            return settle(page)
        box.blur()
    raise LookupError(f"{label} has no option {option}.")


def upload(page: Page, *paths: Path, box: int = 0) -> None:
    page.locator("input[type=file]").nth(box).set_input_files(paths)
    page.get_by_role("button", name=f"Remove {paths[0].name}").wait_for()
    settle(page)


def verdict(page: Page) -> Locator:
    return page.get_by_text("than the best simple rule").first


def chart(page: Page, title: str) -> Locator:
    return page.locator(f'.js-plotly-plot[aria-label^="{title}"]')
