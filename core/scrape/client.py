"""The one HTTP client of the scrapers: it waits its turn, retries passing faults and can be stopped at any moment."""

import logging
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Lock, Thread
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import requests
from protego import Protego

from core import VERSION
from core.errors import Refusal
from core.progress import Progress

T = TypeVar("T")

ROBOT = "Morrow"
TRIES = 4
TIMEOUTS = (3, 30)
"""Seconds to connect, and seconds of silence after that."""
LONGEST_WAIT = 120
LARGEST_ANSWER = 20_000_000

# One request at a time to a host, however many scrapes are running.
_turns: dict[str, Lock] = {}


class Unavailable(Refusal):
    """A fault that may pass: the same request can work later."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


@dataclass(frozen=True)
class Answer:
    status: int
    text: str
    retry_after: int = 0


def usual_pause() -> float:
    """Seconds between pages, and before the first retry."""
    seconds = os.environ.get("MORROW_SCRAPE_PAUSE") or "2"
    if not re.fullmatch(r"\d{1,3}(\.\d*)?|\.\d+", seconds):
        raise Refusal(f"MORROW_SCRAPE_PAUSE cannot be {seconds}. Set it to a number of seconds below 1000, such as 2.")
    return float(seconds)


class Client:
    def __init__(self, base: str, progress: Progress, pause: float = 0, tries: int = TRIES) -> None:
        self.base = base.rstrip("/")
        self.host = urlsplit(base).hostname or base
        self.progress = progress
        self.pause = pause
        self.tries = tries
        self._backoff = usual_pause()
        self._robots: Protego | None = None
        self._reached = False

    def get(self, path: str, read: Callable[[Answer], T], params: dict[str, Any] | None = None) -> T:
        """Return what `read` makes of the answer, asking again while the site or `read` raises Unavailable."""
        tries = 0
        while True:
            try:
                return read(self._ask(path, params))
            except Unavailable as fault:
                tries += 1
                # A host that has never answered gets one more try only, so that a lack of network shows at once.
                if tries == self.tries or (tries > 1 and not self._reached) or fault.wait > LONGEST_WAIT:
                    raise Unavailable(f"{fault} Try again later.") from None
                self.wait(max(fault.wait, self._backoff * 2 ** (tries - 1)), str(fault))

    def page(self, path: str) -> str:
        """Return a web page if robots.txt allows it, or "" where there is no such page."""
        if self._robots is None:
            try:
                self._robots = Protego.parse(self.get("/robots.txt", self._text))
            except Unavailable as fault:
                # Rules that cannot be read allow nothing, so no other page is worth a try.
                raise Refusal(str(fault)) from None
        delay = self._robots.crawl_delay(ROBOT) or 0
        if not self._robots.can_fetch(self.base + path, ROBOT) or delay > LONGEST_WAIT:
            raise Refusal(f"The robots.txt of {self.host} asks programs to keep off this page, and Morrow obeys it.")
        self.pause = max(self.pause, delay)
        return self.get(path, self._text)

    def check(self, answer: Answer) -> None:
        """Raise if the site is busy or turns us away."""
        if answer.status in (408, 429) or answer.status >= 500:
            raise Unavailable(f"{self.host} is busy or down (HTTP {answer.status}).", answer.retry_after)
        if answer.status in (401, 403):
            raise Refusal(f"{self.host} refuses to answer Morrow (HTTP {answer.status}).")

    def wait(self, seconds: float, why: str) -> None:
        doing, self.progress.doing = self.progress.doing, f"{why} Waiting {seconds:.0f} s."
        self.progress.stop.wait(seconds)
        self.progress.doing = doing
        self._heed_stop()

    def _text(self, answer: Answer) -> str:
        self.check(answer)
        return answer.text if answer.status == 200 else ""

    def _heed_stop(self) -> None:
        if self.progress.stop.is_set():
            raise Refusal("The scrape was stopped.")

    def _ask(self, path: str, params: dict[str, Any] | None) -> Answer:
        """Download in a thread that can be left behind, since nothing interrupts a silent socket."""
        outcome: Future[Answer] = Future()

        def take_turn() -> None:
            with _turns.setdefault(self.base, Lock()):
                try:
                    self._heed_stop()
                    outcome.set_result(self._download(path, params))
                except Exception as error:
                    outcome.set_exception(error)
                time.sleep(self.pause)

        Thread(target=take_turn, daemon=True).start()
        while True:
            try:
                return outcome.result(timeout=0.1)
            except TimeoutError:
                self._heed_stop()

    def _download(self, path: str, params: dict[str, Any] | None) -> Answer:
        headers = {"User-Agent": f"Mozilla/5.0 (compatible; {ROBOT}/{VERSION})"}
        body = bytearray()
        try:
            with _OneHostSession() as session:
                response = session.get(self.base + path, params=params, headers=headers, timeout=TIMEOUTS, stream=True)
                self._reached = True
                with response:
                    for block in response.iter_content(65_536):
                        self._heed_stop()
                        body += block
                        if len(body) > LARGEST_ANSWER:
                            raise Refusal(f"{self.host} sent more than {LARGEST_ANSWER:,} bytes in one answer.")
        # The library's own messages hold the whole address, key included.
        except requests.ConnectionError:
            raise Unavailable(f"Cannot reach {self.host}: check the network connection.") from None
        except requests.RequestException:
            raise Unavailable(f"{self.host} did not give a whole answer.") from None
        retry_after = response.headers.get("Retry-After", "")
        return Answer(
            response.status_code, body.decode(errors="replace"), int(retry_after) if retry_after.isdecimal() else 0
        )


class _OneHostSession(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> str | None:
        """Follow no redirect to another host."""
        target = super().get_redirect_target(resp)
        return target if target and urlsplit(urljoin(resp.url, target))[:2] == urlsplit(resp.url)[:2] else None


def _holds_no_key(record: logging.LogRecord) -> bool:
    return "apikey=" not in record.getMessage()


# urllib3 logs the addresses that it asks for.
for _logger in ("urllib3.connectionpool", "urllib3.connection"):
    logging.getLogger(_logger).addFilter(_holds_no_key)
