from contextlib import ExitStack

import pandas as pd
import pytest

from core.scrape import open_meteo_api, scraped
from tests.stand_ins import no_network

ADDRESSES = ("MORROW_TIANQI_URL", "MORROW_OPEN_METEO_URL")


@pytest.fixture(autouse=True)
def serve(monkeypatch):
    """Point the scrapers at a stand-in. Until a test does, they find a closed port and never the real sites."""
    monkeypatch.setenv("MORROW_SCRAPE_PAUSE", "0")
    monkeypatch.delenv("MORROW_OPEN_METEO_KEY", raising=False)
    monkeypatch.setattr(open_meteo_api, "MINUTE", 0)
    with ExitStack() as stack:

        def start(site, **options):
            asked = []
            point_at(site(asked=asked, **options))
            return asked

        def point_at(server):
            url = stack.enter_context(server)
            for name in ADDRESSES:
                monkeypatch.setenv(name, url)

        point_at(no_network())
        yield start


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    """Fix the time in UTC, for scrapers and stand-ins alike."""

    def set_to(time):
        monkeypatch.setattr(scraped, "now", lambda: pd.Timestamp(time))

    set_to("2025-01-20 10:30")
    return set_to
