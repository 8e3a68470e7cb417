from dataclasses import replace

import pytest

from core.errors import Refusal
from core.plan import plan
from core.runs import batch
from core.runs.proposals import best, importances
from core.runs.records import Run, Search
from core.runs.tuning import plan_of, resume_search, start_search, trial_table, weigh
from core.space import make_space
from tests.made import ENDLESS, stations, until, weather


def begin_search(bench, dataset, choices=None, **space):
    (data,) = bench.store.save([dataset])
    return start_search(bench, data, plan(dataset, {"epochs": 8} | (choices or {})), make_space(**space))


def test_the_test_period_changes_no_trial_and_not_the_winner(busy_bench):
    dataset = weather()
    altered = dataset.table.copy()
    altered.loc[plan(dataset, {}).task.test_start :] *= -30
    first, second = (
        busy_bench.wait(begin_search(busy_bench, each, trials=16))
        for each in (dataset, replace(dataset, table=altered))
    )
    assert len(first.trials) == 16
    assert [(one.knobs, one.error) for one in first.trials] == [(one.knobs, one.error) for one in second.trials]
    assert (first.sentence, first.rule) == (second.sentence, second.rule)
    winners = [busy_bench.store.get(Run, search.winner) for search in (first, second)]
    assert winners[0].plan == winners[1].plan == plan_of(first, best(first)[0])
    assert winners[0].headline.test_rmse < winners[1].headline.test_rmse
    assert winners[0].headline.validation_rmse == pytest.approx(best(first)[1])
    assert busy_bench.store.count(Run) == 2
    assert sum(importances(first).values()) == pytest.approx(1)


def test_a_stopped_search_resumes_with_its_finished_trials(busy_bench):
    search = begin_search(busy_bench, weather(), trials=40)
    until(lambda: len(busy_bench.store.get(Search, search.id).trials) >= 3)
    busy_bench.stop(search)
    stopped = busy_bench.wait(search)
    assert (stopped.state, stopped.winner, busy_bench.store.count(Run)) == ("stopped", "", 0)
    done = busy_bench.wait(resume_search(busy_bench, stopped))
    assert (done.state, len(done.trials)) == ("done", 40)
    assert done.trials[: len(stopped.trials)] == stopped.trials
    with pytest.raises(Refusal, match="nothing to resume"):
        resume_search(busy_bench, done)


def test_a_sweep_trains_each_value_with_each_seed_and_outlives_divergence(busy_bench):
    search = busy_bench.wait(begin_search(busy_bench, weather(), sweep=("learning_rate", [0.001, 1000]), seeds=2))
    table = trial_table(search).iloc[1:]
    assert sorted(zip(table["learning_rate"], table["seed"], strict=True)) == [
        (0.001, 0),
        (0.001, 1),
        (1000, 0),
        (1000, 1),
    ]
    assert list(table["error"].isna()) == list(table["failure"].str.contains("learning rate")) == [False, True] * 2
    assert search.state == "done"


def test_a_budget_in_minutes_ends_the_search(busy_bench):
    search = busy_bench.wait(begin_search(busy_bench, weather(), {"model": "regressor"}, minutes=0.01))
    assert search.state == "done" and 1 <= len(search.trials) < search.space.trials


@pytest.mark.parametrize(
    ("space", "cause"),
    [
        ({"ranges": {"degree": None}}, "no knob degree"),
        ({"ranges": {"look_back": (9, 3)}}, "lower end first"),
        ({"ranges": {"hidden_size": (1, 10**6)}}, "Hidden size cannot be"),
        ({"sweep": ("layers", [1, 1])}, "different values"),
        ({"sweep": ("layers", [1, 1.5])}, "Layers cannot be 1.5"),
        ({"trials": 0}, "Trials cannot be 0"),
    ],
)
def test_an_impossible_search_is_refused_before_it_starts(bench, space, cause):
    with pytest.raises(Refusal, match=cause):
        begin_search(bench, weather(), **space)
    assert not bench.store.count(Search)


def test_a_gain_is_weighed_against_the_luck_of_the_seed():
    untouched = [2.0, 2.1, 1.9, 2.05, 1.95]
    assert "larger than the luck" in weigh([error - 0.3 for error in untouched], untouched)
    assert "no gain beyond the luck" in weigh([error - 0.05 for error in untouched], untouched)
    assert "higher validation error" in weigh([error + 0.3 for error in untouched], untouched)


@pytest.mark.parametrize("space", [None, make_space(trials=3)], ids=["train", "tune"])
def test_a_station_that_cannot_be_trained_is_listed_and_the_others_finish(busy_bench, space):
    datasets = stations(3)
    datasets[1] = replace(datasets[1], table=datasets[1].table.assign(min=1.0))
    saved = busy_bench.store.save(datasets)
    done = busy_bench.wait(batch.start_batch(busy_bench, saved, {"target": "min", "horizon": 2}, None, space))
    table = batch.verdicts(done)
    assert list(table["verdict"] == "not trained") == [False, True, False]
    assert "constant" in table["reason"][1]
    assert list(batch.forecasts(done)["station"]) == ["S0", "S0", "S2", "S2"]


def test_a_stopped_batch_gives_no_verdict_on_half_trained_stations(busy_bench):
    job = batch.start_batch(busy_bench, busy_bench.store.save(stations(2)), ENDLESS, None)
    until(lambda: any((live := busy_bench.live(run)) and live.done for run in busy_bench.store.all(Run)))
    busy_bench.stop(job)
    assert set(batch.verdicts(busy_bench.wait(job))["verdict"]) == {"not trained"}
