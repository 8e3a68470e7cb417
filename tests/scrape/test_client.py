import os
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from threading import Event
from types import SimpleNamespace

import pytest

from core.errors import Refusal
from core.progress import Progress
from core.scrape import client
from tests.stand_ins import serving, tianqi_site

PAGE = "/xian/202401.html"


def connect(progress=None, pause=0):
    return client.Client(os.environ["MORROW_TIANQI_URL"], progress or Progress(), pause)


class NotingWaits(Event):
    """A stop signal that notes each wait and skips it."""

    def __init__(self):
        super().__init__()
        self.waits = []

    def wait(self, seconds):
        self.waits.append(seconds)


@pytest.mark.parametrize("fault", [500, 503, 429, "drop", "hang"])
def test_a_passing_fault_is_retried(serve, monkeypatch, fault):
    monkeypatch.setattr(client, "TIMEOUTS", (3, 0.3))
    serve(tianqi_site, faults={PAGE: [fault]})
    assert "thrui" in connect().page(PAGE)


def test_retries_back_off_and_heed_retry_after(serve, monkeypatch):
    monkeypatch.delenv("MORROW_SCRAPE_PAUSE")
    serve(tianqi_site, faults={PAGE: [503, (429, "", {"Retry-After": 30}), 503, 503]})
    progress = Progress(stop=NotingWaits())
    with pytest.raises(Refusal, match="HTTP 503"):
        connect(progress).page(PAGE)
    assert progress.stop.waits == [2, 30, 8]


def test_a_request_to_come_back_tomorrow_is_not_waited_for(serve):
    asked = serve(tianqi_site, faults={PAGE: [(429, "", {"Retry-After": 86400})]})
    with pytest.raises(Refusal, match="Try again later"):
        connect().page(PAGE)
    assert asked.count(PAGE) == 1


def test_pages_are_apart_by_the_pause_or_a_longer_crawl_delay(serve, monkeypatch):
    pauses = []
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=pauses.append))
    serve(tianqi_site, robots="User-agent: *\nCrawl-delay: 7")
    site = connect(pause=2)
    site.page(PAGE)
    site.page(PAGE)
    assert pauses[0] >= 2
    assert pauses[1] == 7


@pytest.mark.parametrize("rules", ["User-agent: *\nDisallow: /", "User-agent: morrow\nDisallow: /*.html$"])
def test_robots_txt_is_obeyed(serve, rules):
    asked = serve(tianqi_site, robots=rules)
    with pytest.raises(Refusal, match=r"robots\.txt"):
        connect().page(PAGE)
    assert asked == ["/robots.txt"]


def test_rules_for_others_do_not_apply(serve):
    serve(tianqi_site, robots="User-agent: other\nDisallow: /\n\nUser-agent: *\nDisallow: /private/")
    assert "thrui" in connect().page(PAGE)


def test_rules_that_cannot_be_fetched_allow_nothing(serve):
    asked = serve(tianqi_site, faults={"robots": repeat(503)})
    with pytest.raises(Refusal, match="503"):
        connect().page(PAGE)
    assert set(asked) == {"/robots.txt"}


def test_a_redirect_to_another_server_is_not_followed(serve):
    elsewhere = serve(tianqi_site)
    serve(tianqi_site, faults={PAGE: [(302, "", {"Location": os.environ["MORROW_TIANQI_URL"] + PAGE})]})
    assert connect().page(PAGE) == ""
    assert elsewhere == []


def test_an_oversized_answer_is_refused(serve, monkeypatch):
    monkeypatch.setattr(client, "LARGEST_ANSWER", 1000)
    serve(tianqi_site)
    with pytest.raises(Refusal, match="more than 1,000 bytes"):
        connect().page(PAGE)


@pytest.mark.parametrize(("pause", "backoff"), [(600, "0"), (0, "600")], ids=["pausing", "backing off"])
def test_stop_cuts_a_wait_short(serve, monkeypatch, pause, backoff):
    monkeypatch.setenv("MORROW_SCRAPE_PAUSE", backoff)
    # The pause must end with the test, or it would hold up a later server that gets the same port.
    over = Event()
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=over.wait))
    asked = serve(tianqi_site, faults={PAGE: repeat(503)})
    progress, answered = Progress(), Event()
    site = connect(progress, pause)

    def read(answer):
        answered.set()
        site.check(answer)

    with ThreadPoolExecutor() as pool:
        fetching = pool.submit(site.get, PAGE, read)
        answered.wait()
        progress.stop.set()
        assert "stopped" in str(fetching.exception(timeout=30))
    over.set()
    assert asked == [PAGE]


def test_scrapes_at_once_take_turns():
    inside, crowds = [], []

    def answer(path, query):
        inside.append(path)
        Event().wait(0.02)
        crowds.append(len(inside))
        inside.pop()
        return 200, ""

    with serving(answer) as url, ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: client.Client(url, Progress()).get("/", str), range(4)))
    assert crowds == [1] * 4


@pytest.mark.parametrize("pause", ["-1", "soon", "nan"])
def test_a_bad_pause_is_refused(monkeypatch, pause):
    monkeypatch.setenv("MORROW_SCRAPE_PAUSE", pause)
    with pytest.raises(Refusal, match="MORROW_SCRAPE_PAUSE"):
        connect()
