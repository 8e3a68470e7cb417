"""Damaged answers give a sound result or a Refusal, never another error."""

import random
from contextlib import suppress
from datetime import date

import numpy as np
import pytest

from core.data.tianqi_page import read_month
from core.errors import Refusal
from core.progress import Progress
from core.scrape import open_meteo
from core.scrape.client import Answer, Client
from tests.stand_ins import PLACES, open_meteo_answer, tianqi_days, tianqi_page

SPLINTERS = [*'"[]{},:<>-.09TZ \0', "null", "NaN", "1e999", "9999", "<![", "<!--", "&#", "</li>", "<li>", "+01:00", "²"]
DAYS = tianqi_days("2024-02", "2024-02")


def mutate(text, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(text) + 1)
        before, after = text[:at], text[at:]
        edits = [after[chance.choice([1, 4, 40]) :], chance.choice(SPLINTERS) + after[chance.randint(0, 1) :]]
        text = before + chance.choice([*edits * 3, before[-40:] + after, ""])
    return text


def assert_sound(table):
    assert len(table) > 0
    assert table.index.name == "time"
    assert table.index.is_unique
    assert table.index.is_monotonic_increasing
    assert (table.dtypes == "float64").all()
    assert not np.isinf(table.to_numpy()).any()


def test_a_mutated_month_page_is_read_soundly_or_not_at_all():
    page, chance = tianqi_page(DAYS), random.Random(1)
    months = [days for _ in range(200) if (days := read_month(mutate(page, chance))) is not None]
    assert 100 < len(months) < 200
    for days in months:
        assert_sound(days)


def test_a_month_page_cut_short_gives_no_wrong_reading():
    page = tianqi_page(DAYS)
    for end in range(600, len(page), 23):
        days = read_month(page[:end])
        assert days.equals(DAYS.loc[days.index])


@pytest.fixture
def mutated_open_meteo(monkeypatch):
    chance = random.Random(2)

    def download(self, path, params):
        return Answer(200, mutate(open_meteo_answer(path, params)[1], chance))

    monkeypatch.setattr(Client, "_download", download)


def unless_refused(action, times):
    results = []
    for _ in range(times):
        with suppress(Refusal):
            results.append(action())
    assert 5 < len(results) < times
    return results


def test_mutated_places_are_usable_or_refused(mutated_open_meteo):
    for places in unless_refused(lambda: open_meteo.search_places("Be"), 200):
        assert all(place.label and abs(place.standard_offset) < 86_400 for place in places)


@pytest.mark.parametrize("kind", ["daily", "air-quality"])
def test_mutated_readings_are_read_soundly_or_refused(mutated_open_meteo, kind):
    request = open_meteo.Place(**PLACES[0]), kind, date(2024, 1, 1), date(2024, 1, 2), Progress()
    for result in unless_refused(lambda: open_meteo.scrape(*request), 80):
        assert_sound(result.dataset.table)
        assert len(result.dataset.table) <= 48
