import logging
import traceback
from datetime import date
from itertools import repeat
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest

from core.data.dataset import About, Dataset
from core.errors import Refusal
from core.progress import Progress
from core.scrape import open_meteo
from core.scrape.client import Client
from core.scrape.open_meteo import Place, search_places
from core.scrape.open_meteo_api import Service
from core.scrape.sites import fetch_newer
from tests.stand_ins import PLACES, open_meteo_error, open_meteo_site, weather

BERLIN, BERLIN_NH, BEIJING, ADELAIDE = (Place(**place) for place in PLACES)
KEY = "s3cret-key"


def scrape(kind="daily", first="2024-01-01", last="2024-01-31", place=BERLIN, progress=None):
    return open_meteo.scrape(place, kind, date.fromisoformat(first), date.fromisoformat(last), progress or Progress())


def queries(asked):
    return [dict(parse_qsl(urlsplit(path).query)) for path in asked]


def test_a_search_lists_places_that_can_be_told_apart(serve):
    serve(open_meteo_site)
    labels = [place.label for place in search_places(" berlin ")]
    assert labels == ["Berlin, Germany (52.50, 13.40)", "Berlin, New Hampshire (44.50, -71.20)"]
    assert search_places("Atlantis") == search_places("") == []


def test_a_search_does_not_keep_the_user_waiting_for_a_retry(serve):
    serve(open_meteo_site, faults={"search": [503]})
    with pytest.raises(Refusal, match="Try again"):
        search_places("Berlin")


def test_daily_weather_comes_with_units_and_credit_from_one_model(serve):
    asked = serve(open_meteo_site)
    result = scrape()
    dataset = result.dataset
    assert dataset.times.equals(pd.date_range("2024-01-01", "2024-01-31"))
    assert (dataset.table["max temperature"] > dataset.table["min temperature"]).all()
    assert (dataset.table.shape[1], dataset.unit("precipitation"), result.problems) == (8, "mm", "")
    assert "CC BY 4.0" in dataset.about.source.credit
    assert dataset.about.source.url == "https://open-meteo.com/"
    assert queries(asked)[0]["models"] == "era5_seamless"


@pytest.mark.parametrize("today", ["2025-01-20", "2025-07-20"])
@pytest.mark.parametrize(
    ("place", "hours"),
    [(BERLIN, 1), (BERLIN_NH, -5), (ADELAIDE, 9.5), (Place(name="At sea", latitude=0, longitude=-131), -9)],
)
def test_hours_are_in_standard_time_whatever_the_season(serve, set_clock, today, place, hours):
    set_clock(today)
    serve(open_meteo_site)
    dataset = scrape("hourly", "2024-03-01", "2024-04-30", place).dataset
    assert dataset.times.equals(pd.date_range("2024-03-01", "2024-04-30 23:00", freq="h"))
    truth = 10 + weather(dataset.times - pd.Timedelta(hours=hours))
    assert dataset.table["temperature"].to_numpy() == pytest.approx(truth, abs=0.051)


@pytest.mark.parametrize(("place", "kind"), [(BERLIN, "daily"), (BERLIN, "hourly"), (ADELAIDE, "air-quality")])
def test_newer_data_fetched_in_july_line_up_with_those_of_january(serve, set_clock, tmp_path, place, kind):
    serve(open_meteo_site)
    old = scrape(kind, "2024-12-01", "2025-01-20", place).dataset
    saved = Dataset(About.model_validate_json(old.about.model_dump_json()), old.table)
    set_clock("2025-07-20")
    result = fetch_newer(saved, tmp_path, Progress())
    new = result.dataset.table
    overlap = old.table[new.index[0] :].dropna()
    assert len(overlap) > 7
    pd.testing.assert_frame_equal(new.loc[overlap.index], overlap)
    assert new.index[-1] >= pd.Timestamp("2025-07-14")
    assert result.problems == ""


def test_hours_to_come_are_not_readings_and_late_weather_is_a_gap(serve, set_clock):
    set_clock("2025-01-20 20:30")
    serve(open_meteo_site)
    result = scrape("air-quality", "2025-01-01", "2025-03-01", BEIJING)
    table = result.dataset.table
    assert table.index[-1] == pd.Timestamp("2025-01-21 04:00")
    assert table["PM2.5"].notna().all()
    assert table["temperature"].last_valid_index() == pd.Timestamp("2025-01-16 04:00")
    assert "CAMS" in result.dataset.about.source.credit
    assert result.problems == ""


def test_months_before_the_record_are_named(serve):
    serve(open_meteo_site)
    result = scrape("air-quality", "2022-06-01", "2022-09-30", BEIJING)
    assert result.dataset.times[0] == pd.Timestamp("2022-08-01 08:00")
    assert result.problems.startswith("Incomplete: 2022-08. Missing: 2022-06, 2022-07. ")
    with pytest.raises(Refusal, match="August 2022"):
        scrape("air-quality", "2020-01-01", "2020-01-31", BEIJING)


def test_ten_years_of_hours_need_no_wait(serve, monkeypatch):
    monkeypatch.setattr(Client, "wait", lambda *args: pytest.fail("it waited"))
    serve(open_meteo_site)
    progress = Progress()
    table = scrape("air-quality", "2014-01-01", "2023-12-31", progress=progress).dataset.table
    assert table.dropna().shape == (3652 * 24, 14)
    assert progress.done == progress.total > 1


def test_the_whole_record_keeps_within_the_limit_of_each_minute(serve, monkeypatch):
    asked, minutes = serve(open_meteo_site), []

    def next_minute(*args):
        days = sum(len(pd.date_range(query["start_date"], query["end_date"])) for query in queries(asked))
        minutes.append(8 / 10 * days / 14)
        asked.clear()

    monkeypatch.setattr(Client, "wait", next_minute)
    assert scrape("daily", "1940-01-01", "2024-12-31").problems == ""
    next_minute()
    assert 500 < max(minutes) <= 600


@pytest.mark.parametrize("fault", ["cut", 503, open_meteo_error(429, "Minutely API request limit exceeded.")])
def test_a_passing_fault_is_retried(serve, fault):
    asked = serve(open_meteo_site, faults={"archive": [fault]})
    assert len(scrape().dataset.table) == 31
    assert len(asked) == 2


@pytest.mark.parametrize(("limit", "says"), [("Hourly", "in an hour"), ("Daily", "tomorrow")])
def test_a_longer_limit_ends_the_download_and_keeps_what_came(serve, limit, says):
    asked = serve(open_meteo_site, faults={"archive": [None, open_meteo_error(429, f"{limit} limit exceeded.")]})
    result = scrape("daily", "2016-01-01", "2024-12-31")
    assert result.dataset.times[-1] == pd.Timestamp("2018-12-31")
    assert result.problems.startswith(
        f"Missing: {', '.join(map(str, pd.period_range('2019-01', '2024-12', freq='M')))}. "
    )
    assert says in result.problems
    assert len(asked) == 2


def test_air_quality_whose_weather_failed_is_kept_and_called_incomplete(serve):
    serve(open_meteo_site, faults={"archive": repeat(503)})
    result = scrape("air-quality")
    assert result.dataset.table["PM2.5"].count() == 31 * 24
    assert result.problems.startswith("Incomplete: 2024-01. ")


def test_stop_returns_the_finished_years(serve):
    progress = Progress()

    def stop_at_the_second():
        yield None
        progress.stop.set()
        yield "hang"

    serve(open_meteo_site, faults={"archive": stop_at_the_second()})
    result = scrape("daily", "2016-01-01", "2019-02-28", progress=progress)
    assert result.problems.startswith("Missing: 2019-01, 2019-02. The scrape was stopped.")


@pytest.mark.parametrize(
    ("request_", "says"),
    [
        (("weekly",), "air-quality"),
        (("daily", "2024-02-01"), "Swap"),
        (("daily", "1939-12-31"), "1940-01-01"),
        (("air-quality", "2012-12-31"), "2013-01-01"),
        (("daily", "2025-02-01", "2025-02-02"), "to today"),
        ((), "check the network"),
    ],
)
def test_what_cannot_be_fetched_is_refused(request_, says):
    with pytest.raises(Refusal, match=says):
        scrape(*request_)


def test_the_key_is_sent_but_never_logged_shown_or_stored(serve, monkeypatch, caplog):
    monkeypatch.setenv("MORROW_OPEN_METEO_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    with pytest.raises(Refusal) as offline:
        scrape()
    asked = serve(open_meteo_site, faults={"archive": [None, open_meteo_error(400, f"The key {KEY}\nhas expired")]})
    result = scrape("daily", "2016-01-01")
    assert queries(asked)[0]["apikey"] == KEY
    assert "The key (your key) has expired." in result.problems
    told = [caplog.text, result.dataset.about.model_dump_json(), *traceback.format_exception(offline.value)]
    assert KEY not in "".join(told)


@pytest.mark.parametrize(("key", "host"), [("", "archive-api"), (KEY, "customer-archive-api")])
def test_a_key_selects_the_paid_host(monkeypatch, key, host):
    monkeypatch.delenv("MORROW_OPEN_METEO_URL")
    monkeypatch.setenv("MORROW_OPEN_METEO_KEY", key)
    assert Service("archive", Progress()).client.base == f"https://{host}.open-meteo.com"
