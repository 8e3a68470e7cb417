"""The verdict, its sentence and the warnings."""

from dataclasses import replace

import numpy as np
import pytest

from core.data.step import Step
from core.evaluation.verdict import conclude, how_far, sentence
from tests.evaluation.series import changed, every_model, noise, run, series, spells, walk
from tests.made import weather


def warned(summary, words):
    return any(words in warning for warning in summary.warnings)


def errors_of(*sizes, rows=2000):
    """A model's errors that are so many times a rule's at each lead, and the rule's."""
    rule = noise((rows, len(sizes)))
    return rule * sizes, rule


@every_model
def test_at_most_2_of_40_random_walks_are_called_better(model):
    verdicts = [run(walk(1000, seed), model=model).summary.verdict for seed in range(40)]
    assert verdicts.count("better") <= 2


def test_long_spells_of_luck_are_not_taken_for_skill():
    def errors(seed):
        return spells(700, seed, memory=0.9)[:, None] * np.ones(7)

    verdicts = [conclude(errors(seed), errors(seed + 1000))[0] for seed in range(400)]
    assert verdicts.count("better") + verdicts.count("worse") <= 0.08 * 400


@pytest.mark.parametrize(
    ("sizes", "verdict", "first", "last"),
    [
        ((0.8,), "better", 1, 1),
        ((0.8, 0.8, 0.8, 0.8), "better", 1, 4),
        ((0.5, 0.7, 0.9, 1, 1, 1, 1), "better", 1, 3),
        ((1.1, 1, 0.8, 0.7), "better", 3, 4),
        ((0.5, 1, 0.8, 0.8), "better", 1, 4),
        ((0.5, 0.7, 1.05, 1.05, 0.95), "better", 1, 2),
        ((0.8, 0.8, np.nan), "better", 1, 2),
        ((0.8, 1.1, 1.07), "same", 1, 3),
        ((0.997, 0.997), "same", 1, 2),
        ((0.9, 1.5), "worse", 1, 2),
    ],
)
def test_a_better_verdict_covers_only_the_leads_that_win(sizes, verdict, first, last):
    errors, rule = errors_of(*sizes)
    assert conclude(errors, rule + 0 * errors) == (verdict, range(first, last + 1))


def test_a_handful_of_readings_proves_nothing():
    assert conclude(np.zeros((7, 1)), np.ones((7, 1)))[0] == "same"


@every_model
def test_the_sentence_says_how_far_ahead_with_the_figures_of_those_leads(model):
    # Each shock lasts for four days, so nothing is known about the fourth day ahead.
    dataset = series(x=10 * np.convolve(noise(4000), [1, 0.9, 0.8, 0.7], "valid"))
    summary = run(replace(dataset, about=dataset.about.model_copy(update={"units": {"x": "°C"}})), model=model).summary
    rule = summary.rules[summary.best_rule].test
    gain = 1 - np.linalg.norm(summary.test.rmse_by_lead[:3]) / np.linalg.norm(rule.rmse_by_lead[:3])
    assert summary.sentence == (
        "Better than the best simple rule (the usual value for the date) up to 3 days ahead: "
        f"{np.mean(summary.test.mae_by_lead[:3]):.0f} °C typical miss, {gain:.0%} lower error."
    )


@pytest.mark.parametrize(
    ("leads", "words"),
    [
        (range(1, 2), "10 minutes ahead"),
        (range(1, 4), "up to 30 minutes ahead"),
        (range(2, 7), "20 to 60 minutes ahead"),
    ],
)
def test_leads_are_said_as_lengths_of_time(leads, words):
    assert how_far(leads, Step(unit="minute", count=10)) == words


@pytest.mark.parametrize(
    ("verdict", "miss", "rule_miss", "opening", "figures"),
    [
        ("same", 0.0123, 0.0123, "No better than", "0.012 mm typical miss, the same error"),
        ("same", 1.9, 2, "No better than", "1.9 mm typical miss, 5% lower error, which could be luck"),
        ("worse", 1234.4, 1000, "Worse than", "1234 mm typical miss, 23% higher error"),
        ("worse", 2, 0, "Worse than", "2 mm typical miss, where the rule is exact"),
    ],
)
def test_the_sentence_says_plainly_when_the_model_is_no_better(verdict, miss, rule_miss, opening, figures):
    said = sentence(verdict, "persistence", "1 day ahead", "mm", np.full((9, 1), miss), np.full((9, 1), rule_miss))
    assert said == f"{opening} the best simple rule (repeating the latest reading) 1 day ahead: {figures}."


@pytest.mark.parametrize("model", ["lstm", "regressor"])
def test_a_model_that_copies_the_series_is_warned_of(model):
    copy = run(weather(), model=model, learning_rate=1e-7).summary
    assert copy.test.rmse == pytest.approx(copy.rules["persistence"].test.rmse, rel=1e-3)
    assert copy.verdict != "better" and warned(copy, "the actual series, delayed")


@every_model
def test_a_good_seasonal_model_is_better_and_gets_no_warning(model):
    good = run(weather(3650), model=model).summary
    assert good.verdict == "better" and good.warnings == []


@pytest.mark.parametrize(("model", "knob"), [("lstm", "Lower the hidden size"), ("regressor", "Raise the ridge")])
def test_overfitting_is_warned_of_with_the_knob_to_turn(model, knob):
    dataset = series(**{f"x{seed}": noise(150, seed) for seed in range(12)})
    choices = {"epochs": 40, "early_stopping": False, "ridge": 0, "regularise": False, "features": "standardised"}
    summary = run(dataset, model=model, look_back=7, learning_rate=0.02, **choices).summary
    assert warned(summary, "overfits") and warned(summary, knob)


def test_a_win_over_a_rule_that_stopped_being_the_best_is_warned_of():
    jumped = changed(series(x=noise(1000)), slice(850, None), lambda cells: cells + 100)
    summary = run(jumped).summary
    assert summary.verdict == "better" and summary.best_rule != "persistence"
    assert warned(summary, "Another simple rule (repeating the latest reading) beat the model")


@every_model
def test_a_loss_that_is_still_falling_is_warned_of(model):
    assert warned(run(weather(), model=model, epochs=2, learning_rate=0.003).summary, "Raise the epochs")
