"""Defaults, and the plans that are refused before any training."""

import re

import numpy as np
import pytest

from core.errors import Refusal
from core.plan import check, plan
from tests.evaluation.series import changed, every_model, run, series, spells
from tests.made import weather

TOWN = weather(600)


def test_choices_win_over_the_preset_and_the_preset_over_defaults():
    planned = plan(TOWN, {"hidden_size": 9}, "classic-lstm")
    assert (planned.settings.hidden_size, planned.settings.look_back, planned.task.inputs) == (9, 2, ())


@pytest.mark.parametrize(("hours", "told"), [(30, False), (300, True)])
def test_the_time_of_day_is_used_only_once_training_has_seen_it_repeat(hours, told):
    assert plan(series("hour", x=spells(hours)), {}).settings.time_of_day == told


@pytest.mark.parametrize("months", [1, 3])
def test_months_and_quarters_are_forecast_a_year_ahead(months):
    assert plan(series("month", months, x=spells(200)), {}).task.horizon * months == 12


@pytest.mark.parametrize(
    ("chosen", "rows"), [({"test_start": 400}, (350, 400)), ({"validation_start": 300}, (300, 400))]
)
def test_one_chosen_start_moves_the_other(chosen, rows):
    task = plan(TOWN, {name: TOWN.times[row] for name, row in chosen.items()}).task
    assert (task.validation_start, task.test_start) == tuple(TOWN.times[list(rows)])


@pytest.mark.parametrize(
    ("dataset", "choices", "cause"),
    [
        (weather(12), {}, "too short: min has 12 readings"),
        (series(x=np.ones(300)), {}, "x is constant in the training period"),
        (series(x=np.full(300, np.nan)), {}, "x has 0 readings"),
        (series(x=1e9 + spells(300)), {}, "varies too little for its size. Subtract 999,999,99"),
        (changed(TOWN, np.arange(600) % 6 > 0, np.nan), {"horizon": 5}, "Raise the horizon"),
        (changed(TOWN, [5], 1e300), {}, "readings beyond"),
        (series(wind_direction=np.arange(300) * 7 % 360), {}, "is a direction"),
        (TOWN, {"target": "rain"}, "rain is not a column.*min, max"),
        (TOWN, {"inputs": ("rain",)}, "rain is not a column"),
        (TOWN, {"colour": 1}, "no setting named colour"),
        (TOWN, {"look_back": 0}, "Look back cannot be 0"),
        (TOWN, {"learning_rate": np.nan}, "Learning rate cannot be nan"),
        (TOWN, {"floor": 99}, "Lower the floor"),
        (TOWN, {"horizon": 500}, "Shorten the horizon"),
        (TOWN, {"validation_start": "2000-01-01"}, "training period has no readings"),
        (TOWN, {"validation_start": "2016-01-01", "test_start": "2015-06-01"}, "validation period has no readings"),
        (TOWN, {"test_start": "2030-01-01"}, "test period has no readings"),
        (changed(TOWN, slice(5, None), np.nan, ["max"]), {"inputs": ("max",)}, "gaps.*max most of all"),
        (TOWN, {"model": "regressor", "look_back": 1000, "degree": 4, "horizon": 100}, "GB of memory"),
        (series("minute", x=spells(200_000)), {"whole_sequence": True}, "One sequence can have at most"),
    ],
)
def test_a_plan_that_cannot_be_trained_is_refused_with_its_cause(dataset, choices, cause):
    with pytest.raises(Refusal, match=cause):
        check(dataset, plan(dataset, choices))


@pytest.mark.parametrize("dataset", [weather(100), changed(TOWN, np.arange(600) % 50 > 40, np.nan)])
def test_a_look_back_that_is_too_long_is_refused_with_the_largest_that_works(dataset):
    with pytest.raises(Refusal, match="largest look-back that works") as refusal:
        run(dataset, look_back=90)
    largest = int(re.search(r"works is (\d+)", str(refusal.value))[1])
    assert run(dataset, look_back=largest).summary.windows >= 10
    with pytest.raises(Refusal, match=f"works is {largest}"):
        run(dataset, look_back=largest + 1)


@every_model
def test_validation_may_be_shorter_than_the_look_back(model):
    starts = {"validation_start": TOWN.times[475], "test_start": TOWN.times[480]}
    assert run(TOWN, model=model, look_back=30, horizon=2, epochs=2, **starts).summary.validation.count == 5 * 2
