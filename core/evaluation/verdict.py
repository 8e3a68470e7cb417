"""Is the forecast worth using? A paired test against the best simple rule, said in a sentence, and what to fix."""

from collections.abc import Iterator

import numpy as np

from core.evaluation.result import PERSISTENCE, Scores, Verdict
from core.evaluation.scores import rms
from core.models.curve import Curve

FEWEST_READINGS = 8


def judge(errors: np.ndarray, rule_errors: np.ndarray) -> Verdict:
    """Diebold and Mariano's test on squared errors, two-sided at 5%, allowing for runs of good and bad luck."""
    gains = np.square(rule_errors, dtype=float) - np.square(errors, dtype=float)
    gains = np.nansum(gains[~np.isnan(gains).all(axis=1)], axis=1)
    count = len(gains)
    # Half a percent of RMSE can be certain, and still be of no use to anyone.
    if count < FEWEST_READINGS or abs(gains.sum()) <= 0.01 * np.nansum(np.square(rule_errors, dtype=float)):
        return "same"
    width = min(max(3 * errors.shape[1], round(count**0.5)), count)
    # Bartlett's estimate of the long-run variance is the mean square of moving sums.
    totals = np.cumsum(np.pad(gains - gains.mean(), width))
    variance = np.square(totals[width:] - totals[:-width]).sum() / (count * width)
    share = width / count
    critical = 1.96 + 2.9694 * share + 0.416 * share**2 - 0.5324 * share**3  # Kiefer and Vogelsang's, for that width
    if abs(gains.mean()) <= critical * np.sqrt(variance / count):
        return "same"
    return "better" if gains.mean() > 0 else "worse"


def sentence(verdict: Verdict, rule: str, reach: str, unit: str, model: Scores, rival: Scores) -> str:
    opening = {"better": "Better than", "same": "No better than", "worse": "Worse than"}[verdict]
    name = "repeating the latest reading" if rule == PERSISTENCE else rule
    miss = np.format_float_positional(
        model.mae, 2 if model.mae < 10 else len(f"{model.mae:.0f}"), fractional=False, trim="-"
    )
    share = abs(model.rmse / rival.rmse - 1) if rival.rmse else None
    if share is None:
        gap = "where the rule is exact"
    elif share < 0.005:
        gap = "the same error"
    else:
        gap = f"{share:.0%} {'lower' if model.rmse < rival.rmse else 'higher'} error"
        gap += ", which could be luck" * (verdict == "same")
    return f"{opening} the best simple rule ({name}) {reach}: {f'{miss} {unit}'.strip()} typical miss, {gap}."


def warnings(curve: Curve, errors: np.ndarray, persistence_errors: np.ndarray) -> Iterator[str]:
    """From the loss curves, and the errors of the test period."""
    drift = rms(persistence_errors)
    if rms(errors - persistence_errors) < 0.3 * drift and rms(errors) > 0.97 * drift:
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
