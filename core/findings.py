"""A result in words and small tables, the same on a page, in a terminal and in a report."""

from math import floor, log10
from statistics import fmean

import pandas as pd

from core.data.step import Step
from core.data.wording import counted, listed
from core.errors import Refusal
from core.evaluation.apply import Outlook
from core.evaluation.result import Summary
from core.evaluation.scores import rms
from core.models import MODELS


def amount(value: float, unit: str = "") -> str:
    """Three figures, and never fewer than the whole number has."""
    return f"{value:,.0f} {unit}".strip() if abs(value) >= 100 else f"{value:#.3g} {unit}".strip()


def steps_of(step: Step) -> str:
    return f"{step.unit}s" if step.count == 1 else f"steps of {step.words()}"


def ending(summary: Summary) -> str:
    losses, settings = summary.losses, summary.plan.settings
    last = losses.epochs[-1]
    how = {
        "epochs": f"Trained for {counted(last, 'epoch')}",
        "early": f"Early stopping ended training at epoch {last:,} of {settings.epochs:,}",
        "stopped": f"Stopped at epoch {last:,} of {settings.epochs:,}",
    }[summary.ending]
    best = settings.keep_best or summary.ending == "stopped"
    kept = f"the best epoch, {losses.best_epoch:,}, was kept" if best else "the last epoch was kept"
    return f"{how}; {kept}. It took {summary.fit_seconds:.2f} s."


def findings(summary: Summary) -> list[str]:
    lines = [
        f"It learned from {counted(summary.windows, 'window')} of {counted(summary.features, 'input')}, "
        f"with a training RMSE of {summary.training_rmse:.4f} {summary.unit}".strip()
        + f". {counted(summary.test.count, 'forecast')} of the test period met a real reading and were scored."
    ]
    if folds := summary.cross_validation:
        lines.append(
            f"{len(folds)}-fold cross-validation, an extra score that also learns from later blocks: "
            f"RMSE {amount(fmean(folds), summary.unit)} (folds: {', '.join(map(amount, folds))})."
        )
    if summary.coverage is not None:
        lines.append(f"The 80% band held {summary.coverage:.0%} of the test period's readings.")
    if summary.test.mape is not None:
        lines.append(f"MAPE on the test period is {summary.test.mape:.1f}%.")
    else:
        lines.append(f"MAPE is withheld: {summary.test.mape_withheld}".rstrip(".") + ".")
    return lines + summary.notes


def score_table(summary: Summary) -> pd.DataFrame:
    scored = {MODELS[summary.plan.settings.model].label: (summary.validation, summary.test)}
    scored |= {name.capitalize(): (rule.validation, rule.test) for name, rule in summary.rules.items()}
    rows = [(name, validation.rmse, test.rmse, test.mae) for name, (validation, test) in scored.items()]
    return pd.DataFrame(rows, columns=["Forecast", "Validation RMSE", "Test RMSE", "Test MAE"])


def forecast_sentence(outlook: Outlook, summary: Summary) -> str:
    time, predicted, lower, upper = outlook.table.iloc[summary.leads[0] - 1]
    # Figures beyond the first two of the usual miss would be noise.
    decimals = min(max(1 - floor(log10(summary.validation.mae or 1)), 0), 12)
    value, low, high = (f"{each:z,.{decimals}f}" for each in (predicted, lower, upper))
    band = "" if pd.isna(lower) else f", likely {low} to {high}"
    return f"{summary.plan.task.target} for {summary.step.stamp(time)}: {f'{value} {summary.unit}'.strip()}{band}"


def unseen_sentence(outlook: Outlook, summary: Summary) -> str:
    opening = "These are not the readings that the run learned from, so its verdict does not apply. "
    opening *= outlook.elsewhere
    if not (unseen := outlook.unseen):
        return opening.strip()
    readings = unseen.table.dropna(subset="actual")["time"].nunique()
    return opening + (
        f"On {counted(readings, 'reading')} that it had never seen: {amount(unseen.scores.mae, summary.unit)} typical "
        f"miss and RMSE {amount(unseen.scores.rmse)}, against {amount(unseen.persistence.mae, summary.unit)} and "
        f"{amount(unseen.persistence.rmse)} for persistence."
    )


def against_answers(predicted: pd.Series, answers: pd.Series) -> tuple[pd.DataFrame, str]:
    """Predicted beside actual for homework windows, and their score in a sentence."""
    table = pd.DataFrame({"actual": answers.reindex(predicted.index), "predicted": predicted}).dropna()
    if table.empty:
        raise Refusal(f"The answers have none of these ids: {listed(predicted.index, 3)}. Give them as id,value.")
    sentence = f"RMSE {rms((table['predicted'] - table['actual']).to_numpy()):.4f} on {counted(len(table), 'answer')}."
    if len(table) != len(predicted) or len(table) != len(answers):
        sentence += f" There are {len(predicted):,} windows and {len(answers):,} answers: are they of the same year?"
    return table, sentence
