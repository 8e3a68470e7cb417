"""Is the forecast worth using? A paired test against the best simple rule, said in a sentence, and what to fix."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from core.data.step import Step
from core.evaluation.result import PERSISTENCE, Verdict
from core.evaluation.scores import rms
from core.models.curve import Curve
from core.settings import Task

FEWEST_READINGS = 8


def at_leads(errors: np.ndarray, leads: range) -> np.ndarray:
    return errors[:, leads.start - 1 : leads.stop - 1]


def conclude(errors: np.ndarray, rule_errors: np.ndarray) -> tuple[Verdict, range]:
    """The verdict, and the leads that it holds for.

    All leads together decide it, and single leads only narrow a `better`: one of many would often win by luck.
    """
    leads = range(1, errors.shape[1] + 1)
    verdict = judge(errors, rule_errors, leads)
    if verdict != "better":
        return verdict, leads

    def better(start: int, stop: int) -> bool:
        return judge(errors, rule_errors, range(start, stop)) == "better"

    wins = [lead for lead in leads if better(lead, lead + 1)] or leads
    # A break in the wins ends the claim, unless the leads after it win together.
    ends = (lead for lead, then in pairwise(wins) if then > lead + 1 and not better(lead + 1, leads.stop))
    return verdict, range(wins[0], next(ends, wins[-1]) + 1)


def judge(errors: np.ndarray, rule_errors: np.ndarray, leads: range) -> Verdict:
    """Diebold and Mariano's test on squared errors, two-sided at 5%, allowing for runs of good and bad luck."""
    errors, rule_errors = at_leads(errors, leads), at_leads(rule_errors, leads)
    own, rival = (np.fmax(np.square(each, dtype=float), 0).sum(axis=1) for each in (errors, rule_errors))
    gains = (rival - own)[~np.isnan(errors).all(axis=1)]
    count = len(gains)
    # Half a percent of RMSE can be certain, and still be of no use to anyone.
    if count < FEWEST_READINGS or abs(gains.sum()) <= 0.01 * rival.sum():
        return "same"
    width = min(max(3 * leads[-1], round(count**0.5)), count)
    # Bartlett's estimate of the long-run variance is the mean square of moving sums.
    totals = np.concatenate([np.zeros(width), gains - gains.mean(), np.zeros(width)]).cumsum()
    variance = np.square(totals[width:] - totals[:-width]).sum() / (count * width)
    share = width / count
    critical = 1.96 + 2.9694 * share + 0.416 * share**2 - 0.5324 * share**3  # Kiefer and Vogelsang's, for that width
    if abs(gains.mean()) <= critical * np.sqrt(variance / count):
        return "same"
    return "better" if gains.mean() > 0 else "worse"


def spoken(rule: str) -> str:
    return "repeating the latest reading" if rule == PERSISTENCE else rule


def how_far(leads: range, step: Step) -> str:
    if len(leads) == 1:
        return f"{step.words(leads[0])} ahead"
    return f"{'up' if leads[0] == 1 else f'{leads[0] * step.count:,}'} to {step.words(leads[-1])} ahead"


def sentence(verdict: Verdict, rule: str, reach: str, unit: str, errors: np.ndarray, rule_errors: np.ndarray) -> str:
    """From the errors at the leads that `reach` names."""
    mae, rmse, rival = np.nanmean(np.abs(errors), dtype=float), rms(errors), rms(rule_errors)
    opening = {"better": "Better than", "same": "No better than", "worse": "Worse than"}[verdict]
    miss = np.format_float_positional(mae, max(2, len(f"{mae:.0f}")), fractional=False, trim="-")
    share = abs(max(rmse / rival, 0.01) - 1) if rival else None  # never rounded up to "100% lower"
    if share is None:
        gap = "where the rule is exact"
    elif share < 0.005:
        gap = "the same error"
    else:
        gap = f"{share:.0%} {'lower' if rmse < rival else 'higher'} error"
        gap += ", which could be luck" * (verdict == "same")
    return f"{opening} the best simple rule ({spoken(rule)}) {reach}: {f'{miss} {unit}'.strip()} typical miss, {gap}."


def floor_warning(training: np.ndarray, task: Task) -> Iterator[str]:
    if task.floor is not None and (below := (training[~np.isnan(training)] < task.floor).mean()) > 0.05:
        yield (
            f"No forecast goes below the floor of {task.floor:g}, though {below:.0%} of the training readings do. "
            "Lower the floor or clear it, under More settings."
        )


def warnings(curve: Curve, verdict: Verdict, errors: np.ndarray, rule_errors: dict[str, np.ndarray]) -> Iterator[str]:
    """From the loss curves, and the errors of the test period."""
    own, rivals = rms(errors), {name: rms(each) for name, each in rule_errors.items()}
    strongest, drift = min(rivals, key=rivals.__getitem__), rivals[PERSISTENCE]
    if verdict == "better" and rivals[strongest] < 0.97 * own:
        yield (
            f"Another simple rule ({spoken(strongest)}) beat the model in the test period, though it was not the best "
            "on validation. The series may have changed: look at the chart, and start validation later."
        )
    if own > 0.97 * drift and rms(errors - rule_errors[PERSISTENCE]) < 0.3 * drift:
        yield (
            "The forecast is little more than the actual series, delayed. Try a longer look-back or more inputs; "
            "if nothing helps, this series may not be predictable."
        )
    best, training, validation = curve.best, curve.training, curve.validation
    if validation[-1] > 1.05 * validation[best] and training[-1] < 0.97 * training[best]:
        smaller = "Raise the ridge" if curve.settings.model == "regressor" else "Lower the hidden size"
        kept = "That epoch was kept. " if curve.kept == best else ""
        yield (
            f"The model overfits: after epoch {best:,} the training loss fell while the validation loss rose. "
            f"{kept}{smaller}, or train for fewer epochs."
        )
    earlier = curve.epoch - max(curve.epoch // 10, 1)
    if curve.ending == "epochs" and best == curve.epoch and validation[-1] < 0.997 * validation[earlier]:
        yield "The loss was still falling at the last epoch. Raise the epochs or the learning rate."
