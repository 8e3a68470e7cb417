from itertools import repeat

import pandas as pd
import pytest

from core.data.samples import load_sample
from core.errors import Refusal
from core.progress import Progress
from core.scrape import tianqi
from core.scrape.sites import fetch_newer
from tests.stand_ins import tianqi_days, tianqi_page, tianqi_site


@pytest.fixture
def scrape(tmp_path):
    def run(first="2023-12", last="2024-02", city="xian", progress=None):
        return tianqi.scrape(city, first, last, tmp_path, progress or Progress())

    return run


def months(asked):
    return [path[-11:-5] for path in asked if path[-6].isdigit() and path != "/404.html"]


def test_whole_months_arrive(serve, scrape):
    serve(tianqi_site)
    progress = Progress()
    result = scrape(progress=progress)
    pd.testing.assert_frame_equal(result.dataset.table, tianqi_days("2023-12", "2024-02"))
    assert (result.problems, progress.done, progress.total) == ("", 3, 3)
    assert result.dataset.about.receipt.clean
    assert result.dataset.unit("min") == "°C"


def test_every_faulty_month_is_named_and_only_those_are_fetched_again(serve, scrape):
    other_month = 200, tianqi_page(tianqi_days("2022-04", "2022-04"))
    faults = {"202403": [404], "202404": [other_month], "202405": repeat(500)}
    serve(tianqi_site, ten_days=["2024-01"], missing=["2024-02"], faults=faults)
    result = scrape(last="2024-06")
    assert result.problems.startswith("Incomplete: 2024-01. Missing: 2024-02, 2024-03, 2024-04, 2024-05. ")
    assert "Open-Meteo" in result.problems
    assert "\n" not in result.problems
    assert [entry.text for entry in result.dataset.about.receipt.entries if entry.notable] == [result.problems]
    assert result.dataset.table["min"].count() == 31 + 10 + 30
    assert result.dataset.times.equals(pd.date_range("2023-12-01", "2024-06-30"))

    asked = serve(tianqi_site)
    assert scrape(last="2024-06").problems == ""
    assert months(asked) == ["202401", "202402", "202403", "202404", "202405"]


def test_a_damaged_saved_month_is_fetched_again(serve, scrape, tmp_path):
    asked = serve(tianqi_site)
    scrape()
    next(tmp_path.rglob("2024-01.parquet")).write_bytes(b"PAR1")
    assert scrape().problems == ""
    assert months(asked)[3:] == ["202401"]


def test_a_cache_that_cannot_be_written_loses_nothing(serve, scrape, tmp_path):
    serve(tianqi_site)
    (tmp_path / "tianqi").touch()
    assert len(scrape().dataset.table) == 91


def test_the_running_month_ends_yesterday_and_is_not_kept(serve, scrape):
    asked = serve(tianqi_site)
    for _ in range(2):
        result = scrape("2025-01", "2030-01")
        assert (result.dataset.times[-1], result.problems) == (pd.Timestamp("2025-01-19"), "")
    assert months(asked) == ["202501", "202501"]


def test_a_month_that_has_just_begun_is_not_missing(serve, scrape, set_clock):
    set_clock("2025-02-02")
    serve(tianqi_site, missing=["2025-02"])
    assert scrape("2025-01", "2025-02").problems == ""


@pytest.mark.parametrize(
    ("city", "slug"),
    [
        ("Xi’an", "xian"),
        ("西安市", "xian"),
        (tianqi.CITIES["xian"], "xian"),
        (" Beijing ", "beijing"),
        ("https://lishi.tianqi.com/dali1/202001.html?from=1", "dali1"),
        ("lishi.tianqi.com/dali1/", "dali1"),
        ("http://127.0.0.1:1/dali1/index.html", "dali1"),
    ],
)
def test_a_city_is_a_slug_a_name_or_an_address_whose_host_is_ignored(serve, scrape, city, slug):
    asked = serve(tianqi_site)
    scrape("2024-01", "2024-01", city)
    assert asked[-1] == f"/{slug}/202401.html"


@pytest.mark.parametrize(
    ("city", "first", "last", "says"),
    [
        ("../xian", "2024-01", "2024-01", "paste the address"),
        ("大理", "2024-01", "2024-01", "paste the address"),
        ("xian", "2024-13", "2024-01", "YYYY-MM"),
        ("xian", "2024-02", "2024-01", "Swap"),
        ("xian", "2010-12", "2024-01", "from 2011-01"),
        ("xian", "2025-02", "2025-03", "to 2025-01"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_asked(serve, scrape, city, first, last, says):
    asked = serve(tianqi_site)
    with pytest.raises(Refusal, match=says):
        scrape(first, last, city)
    assert asked == []


def test_an_unknown_city_is_given_up_after_a_year_of_pages(serve, scrape):
    asked = serve(tianqi_site)
    with pytest.raises(Refusal, match="nowhere from 2011-01 to 2011-12"):
        scrape("2011-01", "2020-12", "nowhere")
    assert len(months(asked)) == 12


def test_the_sites_refusal_ends_the_scrape_and_keeps_what_came(serve, scrape):
    asked = serve(tianqi_site, faults={"202001": [403]})
    problems = scrape("2019-12", "2024-02").problems
    assert f"Missing: {', '.join(map(str, pd.period_range('2020-01', '2024-02', freq='M')))}." in problems
    assert "refuses" in problems
    assert months(asked) == ["201912", "202001"]


def test_a_site_that_stays_down_is_left_alone(serve, scrape):
    asked = serve(tianqi_site, faults={"/2024": repeat(503)})
    assert "2024-12" in scrape(last="2024-12").problems
    assert months(asked)[-1] == "202403"


def test_no_network_is_said(scrape):
    with pytest.raises(Refusal, match="check the network"):
        scrape()


def test_stop_returns_the_finished_months(serve, scrape):
    progress = Progress()

    def stop_and_hang():
        progress.stop.set()
        yield "hang"

    serve(tianqi_site, faults={"202401": stop_and_hang()})
    result = scrape(progress=progress)
    assert len(result.dataset.table) == 31
    assert result.problems.startswith("Missing: 2024-01, 2024-02. The scrape was stopped.")


def test_newer_days_overlap_the_dataset_and_reach_yesterday(serve, scrape, tmp_path):
    serve(tianqi_site)
    dataset = scrape("2024-10", "2024-11").dataset
    newer = fetch_newer(dataset, tmp_path, Progress()).dataset
    pd.testing.assert_frame_equal(newer.table, tianqi_days("2024-11", "2025-01")[:"2025-01-19"])


def test_only_a_scraped_dataset_has_newer_data(tmp_path):
    sample = load_sample("seattle-weather")
    with pytest.raises(Refusal, match="from a file"):
        fetch_newer(sample, tmp_path, Progress())
