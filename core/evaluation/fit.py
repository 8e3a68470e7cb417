"""Train a plan, backtest it, and judge it against the simple rules."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

from core.data.dataset import Dataset
from core.data.wording import listed
from core.errors import Refusal
from core.evaluation import verdict
from core.evaluation.backtest import Backtest
from core.evaluation.bands import band, coverage, known_errors
from core.evaluation.result import Result, RuleScores, Summary
from core.evaluation.scores import errors_between, rms, score, score_between
from core.evaluation.split import split_rows
from core.evaluation.training import Trained, Trainer
from core.models import MODELS
from core.models.curve import Report
from core.models.features import name_features
from core.models.readings import Readings
from core.models.rules import simple_rules
from core.plan import check
from core.settings import Plan, Task


def fit(dataset: Dataset, plan: Plan, report: Report = lambda _: False) -> Result:
    """`report` hears the loss curves as they grow. When it answers True, the best epoch so far is the result."""
    check(dataset, plan)
    task, settings, step = plan.task, plan.settings, dataset.about.step
    MODELS[settings.model].load()
    began = perf_counter()
    actual, end = dataset.table[task.target], len(dataset.table)
    target = actual.to_numpy(float)
    validation_start, test_start = split_rows(dataset.times, task)
    trainer = Trainer(Readings.of(dataset.table, plan), plan)
    split = trainer.on_split(validation_start, test_start, report)
    folds = cross_validate(trainer, split) if "folds" in MODELS[settings.model].knobs else None
    final = (trainer.again(split, trainer.learnable(end)) if settings.train_on_all else None) or split
    lower, upper = band(
        target, split.predicted, known_errors(target, split.predicted, 0, end), validation_start, step, task.floor
    )
    backtest = Backtest(actual, split.predicted, lower, upper, validation_start, test_start)

    rules, rule_errors = {}, {}
    for name, forecasts in simple_rules(actual, step, task, validation_start):
        rule_errors[name] = errors_between(target, forecasts, test_start, end)
        rules[name] = RuleScores(
            validation=score_between(target, forecasts, validation_start, test_start),
            test=score(rule_errors[name], target[test_start:]),
        )
    best_rule = min(rules, key=lambda name: rules[name].validation.rmse)
    errors = errors_between(target, split.predicted, test_start, end)
    outcome, leads = verdict.conclude(errors, rule_errors[best_rule])
    claimed = (verdict.at_leads(each, leads) for each in (errors, rule_errors[best_rule]))
    covered, covered_by_lead = coverage(backtest)
    summary = Summary(
        plan=plan,
        step=step,
        unit=dataset.unit(task.target),
        losses=split.curve.losses(),
        ending=split.curve.ending or "epochs",
        validation=score_between(target, split.predicted, validation_start, test_start),
        test=score(errors, target[test_start:]),
        rules=rules,
        best_rule=best_rule,
        verdict=outcome,
        sentence=verdict.sentence(
            outcome, best_rule, verdict.how_far(leads, step), dataset.unit(task.target), *claimed
        ),
        warnings=[
            *verdict.floor_warning(target[:validation_start], task),
            *verdict.warnings(split.curve, outcome, errors, rule_errors),
        ],
        notes=[*data_notes(dataset, trainer, split, validation_start), *run_notes(plan, final is not split, folds)],
        coverage=covered,
        coverage_by_lead=covered_by_lead,
        cross_validation=folds,
        windows=int(final.training.any(axis=1).sum()),
        features=len(name_features(plan)),
        training_rmse=trainer.rmse(final, final.training),
        shapes={name: values.shape for name, values in final.weights.items()},
        fit_seconds=perf_counter() - began,
    )
    return Result(summary, final.weights, backtest)


def validation_error(dataset: Dataset, plan: Plan, report: Report = lambda _: False) -> float:
    """The RMSE on validation, from a fit that is given no row of the test period."""
    validation_start, test_start = split_rows(dataset.times, plan.task)
    known = Dataset(dataset.about, dataset.table.iloc[:test_start])
    check(known, plan, tested=False)
    trainer = Trainer(Readings.of(known.table, plan), plan)
    predicted = trainer.on_split(validation_start, test_start, report).predicted
    return rms(errors_between(trainer.readings.values[0], predicted, validation_start, test_start))


def rule_on_validation(dataset: Dataset, task: Task) -> tuple[str, float]:
    """The best simple rule, and its RMSE on the rows that `validation_error` scores."""
    validation_start, test_start = split_rows(dataset.times, task)
    actual = dataset.table[task.target].iloc[:test_start]
    errors = (
        (name, rms(errors_between(actual.to_numpy(), forecasts, validation_start, test_start)))
        for name, forecasts in simple_rules(actual, dataset.about.step, task, validation_start)
    )
    return min(errors, key=lambda pair: pair[1])


def cross_validate(trainer: Trainer, split: Trained) -> list[float] | None:
    """The RMSE on each of some contiguous blocks of all the windows, from a model scaled and trained on the others."""
    folds = trainer.plan.settings.folds
    if not folds:
        return None
    everything = trainer.learnable(len(trainer.readings.stretch))
    windows = np.flatnonzero(everything.any(axis=1))
    if len(windows) < folds:
        raise Refusal(f"{len(windows)} windows cannot make {folds} folds. Ask for fewer folds.")
    errors, rows = [], trainer.readings.origins + 1
    for block in np.array_split(windows, folds):
        held_out = everything & trainer.between(rows[block[0]], rows[block[-1]] + 1)
        trained = trainer.again(split, everything & ~held_out)
        if not trained:
            return None
        errors.append(trainer.rmse(trained, held_out))
    return errors


def data_notes(dataset: Dataset, trainer: Trainer, split: Trained, validation_start: int) -> Iterator[str]:
    readings, task = trainer.readings, trainer.plan.task
    if missing := readings.origins[-1] - readings.origins[0] + 1 - len(readings.origins):
        yield f"Missing readings of {task.target}, left out of training and of every score: {missing:,}."
    candidates = trainer.between(0, validation_start).any(axis=1) & (
        readings.origins >= trainer.plan.settings.look_back - 1
    )
    if holed := int((candidates & ~split.training.any(axis=1)).sum()):
        yield f"Windows left out of training because of a gap: {holed:,} of {candidates.sum():,}."
    yield from ended_inputs(dataset, task)


def ended_inputs(dataset: Dataset, task: Task) -> Iterator[str]:
    present = {name: np.flatnonzero(dataset.table[name].notna()) for name in task.columns}
    ended: dict[int, list[str]] = {}
    for name in task.inputs:
        if not len(present[name]):
            yield f"{name} has no readings, so its training mean stands in for it."
        elif present[name][-1] < present[task.target][-1]:
            ended.setdefault(present[name][-1], []).append(name)
    for row, names in ended.items():
        who = f"{names[0]} ends" if len(names) == 1 else f"{listed(names, len(names))} end"
        last = dataset.about.step.stamp(dataset.times[row])
        yield f"{who} early, at {last}. A few steps after that, the training mean stands in."


def run_notes(plan: Plan, refitted: bool, folds: list[float] | None) -> Iterator[str]:
    if refitted:
        yield "The model was fitted again on all rows. Its scores, band and verdict come from the split run."
    elif plan.settings.train_on_all:
        yield "Training was stopped, so the model was not fitted again on all rows."
    if plan.settings.folds and not folds:
        yield "There is no cross-validation: it needs the regressor, trained to the end."
