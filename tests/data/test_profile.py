import numpy as np
import pandas as pd
import pytest

from core.data import profile
from core.data.dataset import About, Dataset, Source
from core.data.step import Step


def dataset(unit, **columns):
    about = About(name="test", step=Step(unit=unit), source=Source(kind="file", label="test"), units={"x": "°C"})
    table = pd.DataFrame(columns, dtype=float)
    return Dataset(about, table.set_axis(pd.date_range("2020", periods=len(table), freq=about.step.freq, name="time")))


GAPPY = dataset("day", x=[1, None, None, 4, None], y=[1, None, 3, 4, 5])
WAVE = dataset("hour", x=np.tile(np.sin(np.arange(24) * np.pi / 12), 30))
NOISE = dataset("day", x=np.random.default_rng(0).normal(size=800))


def test_the_one_line():
    assert profile.describe(GAPPY) == "5 rows from 2020-01-01 to 2020-01-05, one every day, 1 gap (1 day)"
    assert profile.describe(WAVE).endswith("one every hour, no gaps")


def test_gaps_of_one_column():
    assert profile.gaps(GAPPY, "x")["steps"].tolist() == [2, 1]


def test_coverage():
    assert profile.coverage(GAPPY).loc["x"].tolist() == ["°C", 2, 0.4, GAPPY.times[0], GAPPY.times[3], 1, 2.5, 4]


def test_profiles_exist_only_where_the_data_cover_the_cycle():
    assert profile.daily_profile(WAVE, "x")["mean"].idxmax() == 6
    yearly = profile.yearly_profile(NOISE, "x")
    assert list(yearly.index) == list(range(1, 13))
    assert (yearly["low"] < yearly["mean"]).all()
    assert (yearly["mean"] < yearly["high"]).all()
    assert profile.yearly_profile(WAVE, "x") is None
    assert profile.daily_profile(NOISE, "x") is None


def test_autocorrelation_is_not_diluted_by_gaps():
    values = WAVE.table["x"].mask(np.random.default_rng(0).random(720) < 0.3).to_numpy()
    correlation = profile.autocorrelation(dataset("hour", x=values), "x")
    assert correlation[[12, 24]].tolist() == pytest.approx([-1, 1], abs=0.06)


def test_a_constant_has_no_autocorrelation_and_still_a_look_back():
    constant = dataset("day", x=[2] * 100)
    assert profile.autocorrelation(constant, "x").empty
    assert profile.suggested_look_back(constant, "x") == 10


def test_the_look_back_follows_memory_and_fits_the_series():
    assert [profile.suggested_look_back(each, "x") for each in (WAVE, NOISE, GAPPY)] == [48, 7, 1]
