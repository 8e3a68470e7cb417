"""Series as analysts bring them, with untouched defaults."""

from datetime import timedelta, timezone

import numpy as np
import pandas as pd
import pytest

from core.data.dataset import Dataset
from core.evaluation.apply import chance, forecast
from core.findings import forecast_sentence
from tests.evaluation.series import changed, every_model, noise, run, series, spells
from tests.made import weather


def cycle(rows, period):
    return spells(rows) + 5 * np.sin(2 * np.pi * np.arange(rows) / period)


HOURS, ROWS = series("hour", x=cycle(960, 24)), np.arange(1100)
INDIA = timezone(timedelta(hours=5.5))
ODD = {
    "months": (series("month", x=cycle(144, 12)), "2027-01-01"),
    "years": (series("year", start="1900", x=spells(120)), "2020-01-01"),
    "business days to a Friday": (series("business day", x=spells(502)), "2016-12-05"),
    "20 rows": (series(x=spells(20)), "2015-01-21"),
    "10 minutes": (series("minute", 10, x=cycle(1440, 144)), "2015-01-11"),
    "an offset": (Dataset(HOURS.about, HOURS.table.tz_localize(INDIA)), "2015-02-10 00:00+05:30"),
    "office hours": (changed(HOURS, np.arange(960) % 24 > 8, np.nan), "2015-02-09 09:00"),
    "mostly dry days": (series(rain=(spells(1100, memory=0.4) - 0.8).clip(0) ** 2), "2018-01-05"),
    "a year's gap": (changed(weather(), slice(300, 665), np.nan), "2018-01-05"),
    "a trend": (series(x=ROWS + noise(1100)), "2018-01-05"),
}


@every_model
@pytest.mark.parametrize("name", ODD)
def test_an_odd_series_gets_a_sound_forecast_for_its_next_step(name, model):
    dataset, following = ODD[name]
    result = run(dataset, model=model)
    summary, ahead = result.summary, forecast(result, dataset).table
    assert len(ahead) == summary.plan.task.horizon and ahead["time"][0] == pd.Timestamp(following)
    assert ahead["predicted"].between(ahead["lower"], ahead["upper"]).all()
    assert summary.test.rmse < 1.25 * summary.rules["persistence"].test.rmse


@every_model
@pytest.mark.parametrize("days", [3, 6])
def test_a_target_sampled_every_few_days_is_forecast_to_a_day_that_has_a_sample(days, model):
    dataset = changed(weather(), ROWS % days > 0, np.nan, ["min"])
    result = run(dataset, model=model, target="min")
    outlook = forecast(result, dataset)
    assert outlook.table["upper"].notna().tolist() == [lead % days == 0 for lead in range(1, 7)]
    assert "Some leads have no band" in outlook.notes[-1]
    assert chance(outlook, -99, above=True).dropna().to_dict() == dict.fromkeys(result.summary.leads, 1)
    assert f"{outlook.table['time'][days - 1]:%F}" in forecast_sentence(outlook, result.summary)
