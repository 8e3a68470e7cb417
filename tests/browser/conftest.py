import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import NoBrowser, chromium, serving, settle
from core.runs.store import Store
from tests.stand_ins import open_meteo_site, tianqi_site

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    try:
        with chromium() as found:
            yield found
    except NoBrowser as hint:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(hint))


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with tianqi_site(delay=0.03, missing=("2012-03",)) as tianqi, open_meteo_site() as open_meteo:
        sites = {"MORROW_TIANQI_URL": tianqi, "MORROW_OPEN_METEO_URL": open_meteo, "MORROW_SCRAPE_PAUSE": "0"}
        with serving(tmp_path_factory.mktemp("server") / "home", MORROW_WORKERS="2", **sites) as running:
            yield running


@pytest.fixture
def store(server):
    return Store(server.home)


@pytest.fixture
def visit(browser, server):
    """Opens a page in a new browser. No request may leave loopback, and a live server may cause no error."""
    contexts, faults, logged = [], [], server.log.stat().st_size

    def leaves_loopback(url):
        return urlsplit(url).scheme.startswith("http") and urlsplit(url).hostname != "127.0.0.1"

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(path="/", at=server):
        contexts.append(context := browser.new_context(viewport={"width": 1440, "height": 1000}))
        context.set_default_timeout(PATIENCE)
        context.route(leaves_loopback, refuse)
        context.on(
            "weberror", lambda error: at.process.poll() or faults.append(error.error.stack or error.error.message)
        )
        page = context.new_page()
        page.goto(at.url + path)
        page.get_by_role("link", name="Forecast").wait_for()
        settle(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
    assert b"Traceback" not in server.log.read_bytes()[logged:]
