"""What every model promises about its training."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.data.samples import load_sample
from core.errors import Refusal
from core.evaluation.apply import forecast
from core.evaluation.fit import fit
from core.evaluation.training import untrained_losses
from core.plan import plan
from tests.evaluation.series import changed, every_model, noise, part, run, same_weights, series
from tests.made import ENDLESS, weather

TOWN = weather(600)
NOISE = series(**{f"x{seed}": noise(200, seed) for seed in range(6)})
OVERFITTING = {"epochs": 40, "early_stopping": False, "ridge": 0, "regularise": False, "horizon": 1}
KNOBS = {"look_back": 5, "epochs": 1, "learning_rate": 0.001, "hidden_size": 4}


@every_model
def test_the_loss_starts_at_persistence_and_falls(model):
    summary = run(TOWN, model=model).summary
    losses = summary.losses
    assert losses.validation[0] == pytest.approx(summary.rules["persistence"].validation.rmse, rel=1e-5)
    assert losses.persistence == pytest.approx(losses.validation[0])
    assert min(losses.training) < 0.9 * losses.training[0]


def test_half_a_year_of_days_is_never_forecast_far_worse_than_by_persistence():
    sample = load_sample("beijing-temperature")
    summaries = [run(part(sample, slice(start, start + 180)), model="lstm").summary for start in range(0, 1600, 100)]
    ratios = [summary.test.rmse / summary.rules["persistence"].test.rmse for summary in summaries]
    assert np.mean(ratios) < 0.95 and max(ratios) < 1.1


@pytest.mark.parametrize("features", ["engineered", "raw"])
def test_the_first_point_is_estimated_closely_before_training(features):
    sample = load_sample("beijing-pm25")
    summary = run(sample, features=features, inputs=(), epochs=1, learning_rate=1e-6).summary
    estimate, exact = untrained_losses(sample.table[summary.plan.task.target], summary.plan), summary.losses
    assert [*estimate.training, *estimate.validation, estimate.persistence] == pytest.approx(
        [exact.training[0], exact.validation[0], exact.persistence], rel=0.05
    )


@pytest.mark.parametrize(
    ("model", "knob"),
    [(m, k) for m in ("lstm", "regressor", "blend") for k in KNOBS if (m, k) != ("regressor", "hidden_size")],
)
def test_each_knob_moves_the_forecasts(model, knob):
    sample = load_sample("beijing-temperature")
    usual, turned = (run(sample, model=model, **each).backtest.predicted for each in ({}, {knob: KNOBS[knob]}))
    assert np.abs(usual - turned).mean() > 0.01


@pytest.mark.parametrize("model", ["lstm", "regressor"])
@pytest.mark.parametrize(
    ("ending", "choices"), [("epochs", {}), ("early", {"early_stopping": True}), ("stopped", {"keep_best": False})]
)
def test_the_best_epoch_is_restored_however_training_ends(model, ending, choices):
    def stop(losses):
        return ending == "stopped" and losses.epochs[-1] >= 30

    summary = run(NOISE, model=model, report=stop, **OVERFITTING | choices).summary
    curve = summary.losses.validation
    assert summary.ending == ending and curve[-1] > 1.002 * min(curve)
    assert summary.validation.rmse == pytest.approx(min(curve), rel=1e-3)


@pytest.mark.parametrize("model", ["lstm", "regressor"])
def test_the_last_epoch_is_kept_on_request(model):
    summary = run(NOISE, model=model, keep_best=False, **OVERFITTING).summary
    assert summary.validation.rmse == pytest.approx(summary.losses.validation[-1], rel=1e-3)


@every_model
@pytest.mark.parametrize("epoch", [0, 3])
def test_stop_ends_an_endless_training_with_a_result_and_no_second_fit(model, epoch):
    result = run(TOWN, model=model, report=lambda losses: losses.epochs[-1] >= epoch, train_on_all=True, **ENDLESS)
    assert (result.summary.ending, result.summary.losses.epochs[-1]) == ("stopped", epoch)
    assert "not fitted again" in result.summary.notes[-1]
    assert forecast(result, TOWN).table.notna().all(axis=None)


# Adagrad's steps shrink, so given more epochs the regressor recovers from any learning rate.
@pytest.mark.parametrize(("model", "epochs"), [("lstm", 5), ("blend", 5), ("regressor", 1)])
def test_divergence_is_refused_with_advice(model, epochs):
    with pytest.raises(Refusal, match=r"diverged.*Lower the learning rate from 1000"):
        run(TOWN, model=model, learning_rate=1000, epochs=epochs)


@every_model
def test_the_same_seed_gives_the_same_result_also_with_two_runs_at_once(model):
    planned = plan(TOWN, {"model": model, "seed": 7, "epochs": 5})
    alone = fit(TOWN, planned)
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(fit, [TOWN] * 2, [planned] * 2))
    for other in together:
        assert same_weights(alone, other) and alone.summary.test == other.summary.test


def test_another_seed_gives_another_lstm():
    assert not same_weights(*(run(TOWN, model="lstm", epochs=2, seed=seed) for seed in (0, 1)))


@every_model
def test_a_stretch_is_forecast_the_same_alone_as_among_others(model):
    dataset = changed(TOWN, slice(520, 560), np.nan)
    result = run(dataset, model=model)
    for end in (561, 565, 600):
        alone = forecast(result, part(dataset, slice(560, end))).table["predicted"]
        np.testing.assert_allclose(alone, result.backtest.predicted[end - 1], atol=1e-4)


@pytest.mark.parametrize("horizon", [1, 3])
def test_a_batch_of_one_sequence_learns_the_order_of_time(horizon):
    wave = series(x=np.sin(np.arange(200) / 2))
    summary = run(wave, "classic-lstm", look_back=1, epochs=120, horizon=horizon).summary
    assert summary.test.rmse < 0.3 * summary.rules["persistence"].test.rmse


@every_model
def test_one_wild_reading_in_training_does_not_ruin_the_forecast(model):
    summary = run(changed(TOWN, slice(300, 301), 1e6), model=model).summary
    assert summary.test.rmse < 1.1 * summary.rules["persistence"].test.rmse


@every_model
def test_the_unit_of_the_readings_does_not_matter(model):
    plain = run(TOWN, model=model).summary
    scaled = run(changed(TOWN, slice(None), lambda cells: 1e-6 * (cells + 273)), model=model).summary
    assert scaled.test.rmse == pytest.approx(1e-6 * plain.test.rmse, rel=0.01)
