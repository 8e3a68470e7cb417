"""The record of a training in progress: it reports the losses, and knows when to stop and which epoch to keep."""

from collections.abc import Callable
from math import isfinite
from time import monotonic

from core.errors import Refusal
from core.evaluation.result import Ending, Losses
from core.settings import Settings

Report = Callable[[Losses], bool]
"""Hears the curves so far, and answers True to stop."""

PROGRESS = 4e-3
"""The least fall in validation loss, as a share of it, that renews patience."""
MOST_POINTS = 400
EAGER_EPOCHS = 50
"""Each of the first epochs is reported, however quick. After those, the clock decides."""
REPORT_SECONDS = 0.05


class Curve:
    def __init__(self, settings: Settings, persistence: float, report: Report) -> None:
        self.settings, self.persistence, self.report = settings, persistence, report
        self.training: list[float] = []
        self.validation: list[float] = []
        self.best = self.progressed = 0
        self.patience = max(settings.epochs // 20, 1)
        self.stopped = False
        self.reported = monotonic()

    @property
    def epoch(self) -> int:
        return len(self.training) - 1

    @property
    def kept(self) -> int:
        return self.best if self.settings.keep_best or self.stopped else self.epoch

    @property
    def ending(self) -> Ending | None:
        if self.stopped:
            return "stopped"
        if self.epoch >= self.settings.epochs:
            return "epochs"
        return "early" if self.settings.early_stopping and self.epoch - self.progressed >= self.patience else None

    def add(self, training: float, validation: float) -> bool:
        """Record an epoch, and say whether it is the best so far."""
        if not isfinite(training + validation):
            raise self.divergence()
        self.training.append(training)
        self.validation.append(validation)
        if validation < self.validation[self.best]:
            self.best = self.epoch
        if validation < self.validation[self.progressed] * (1 - PROGRESS):
            self.progressed = self.epoch
        ending = self.ending
        if ending and self.kept in (0, self.epoch) and training > 3 * self.training[0]:
            raise self.divergence()
        self.pulse(now=bool(ending) or self.epoch <= EAGER_EPOCHS)
        return self.best == self.epoch

    def pulse(self, now: bool = False) -> bool:
        """Report if it is time to, and say whether to stop."""
        if not self.stopped and (now or monotonic() - self.reported > REPORT_SECONDS):
            self.stopped = bool(self.report(self.losses()))
            self.reported = monotonic()
        return self.stopped

    def losses(self) -> Losses:
        epochs = sorted({*range(0, self.epoch, self.epoch // MOST_POINTS + 1), self.best, self.epoch})
        return Losses(
            epochs=epochs,
            training=[self.training[epoch] for epoch in epochs],
            validation=[self.validation[epoch] for epoch in epochs],
            persistence=self.persistence,
            best_epoch=self.best,
        )

    def divergence(self) -> Refusal:
        rate = self.settings.learning_rate
        return Refusal(
            f"Training diverged: the loss grew instead of falling. Lower the learning rate from {rate:g}, "
            f"to {min(rate / 10, 0.01):g} for example."
        )
