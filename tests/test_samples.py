import pandas as pd
import pytest

from core.data.samples import FOLDER, SAMPLES, load_sample
from core.errors import Refusal


@pytest.mark.parametrize("key", SAMPLES)
def test_a_sample_is_regular_numeric_and_credited(key):
    sample = load_sample(key)
    stored = pd.read_parquet(FOLDER / f"{key}.parquet")
    assert sample.times.name == "time"
    assert sample.times.equals(stored.index)
    assert (sample.table.dtypes == "float64").all()
    assert list(sample.about.units) == sample.targets
    assert sample.about.source.credit
    assert f"`{key}.parquet`" in (FOLDER / "CREDITS.md").read_text(encoding="utf-8")


def test_beijing_days_summarise_its_hours():
    days = load_sample("beijing-pm25").table["temperature"].resample("D").agg(["min", "max", "mean"])
    pd.testing.assert_frame_equal(load_sample("beijing-temperature").table, days, atol=0.006)


def test_each_hour_has_one_wind_and_missing_pollution_stays_missing():
    sample = load_sample("beijing-pm25")
    assert (sample.table[list(sample.about.indicators)].sum(axis=1) == 1).all()
    assert sample.table["PM2.5"].isna().sum() == 2067


def test_an_unknown_sample_is_refused_with_the_choices():
    with pytest.raises(Refusal, match="seattle-weather"):
        load_sample("../atlantis")
