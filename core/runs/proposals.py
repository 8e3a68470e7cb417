"""Which settings a search tries next, and what its trials say so far."""

import math
from collections import defaultdict, deque
from statistics import fmean

import optuna
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution

from core.runs.records import Search, Trial
from core.space import is_whole

Knobs = dict[str, int | float]

optuna.logging.set_verbosity(optuna.logging.ERROR)


def _distributions(search: Search) -> dict[str, BaseDistribution]:
    return {
        knob: IntDistribution(int(ends[0]), int(ends[1]), log=True)
        if is_whole(knob)
        else FloatDistribution(*ends, log=True)
        for knob, ends in search.space.ranges.items()
        if ends
    }


def _error(trial: Trial) -> float:
    return math.inf if trial.error is None else trial.error


def _study(search: Search, trials: list[Trial]) -> optuna.Study:
    sampler = optuna.samplers.TPESampler(n_startup_trials=8, seed=search.defaults.settings.seed + len(trials))
    study = optuna.create_study(sampler=sampler)
    distributions = _distributions(search)
    study.add_trials(
        optuna.trial.create_trial(params=trial.knobs, distributions=distributions, value=_error(trial))
        for trial in trials
    )
    return study


def scripted(search: Search) -> list[Knobs]:
    """The trials known in advance: the untouched defaults, and then all of a sweep."""
    if not search.space.sweep:
        return [{}]
    knob, values = search.space.sweep
    seeds = range(search.space.seeds if search.seeded else 1)
    kind = int if is_whole(knob) else float
    return [{}, *({knob: kind(value), "seed": seed} for seed in seeds for value in dict.fromkeys(values))]


def trials_wanted(search: Search) -> int:
    return len(scripted(search)) if search.space.sweep else search.space.trials


class Proposer:
    """Carries on from a search's finished trials. Trials are told in the order in which they were asked."""

    def __init__(self, search: Search) -> None:
        self._script = deque(scripted(search)[len(search.trials) :])
        self._distributions = _distributions(search)
        self._study = _study(search, [] if search.space.sweep else list(search.trials[1:]))
        self._asked: deque[optuna.Trial | None] = deque()

    def ask(self) -> Knobs:
        trial = None if self._script else self._study.ask(self._distributions)
        self._asked.append(trial)
        return trial.params if trial else self._script.popleft()

    def tell(self, trial: Trial) -> None:
        if asked := self._asked.popleft():
            self._study.tell(asked, _error(trial))


def best(search: Search) -> tuple[Knobs, float] | None:
    """The settings with the lowest error on validation, averaged over their seeds."""
    errors = defaultdict(list)
    for trial in search.trials:
        errors[tuple(item for item in trial.knobs.items() if item[0] != "seed")].append(_error(trial))
    knobs = min(errors, key=lambda knobs: fmean(errors[knobs]), default=None)
    return None if knobs is None or math.inf in errors[knobs] else (dict(knobs), fmean(errors[knobs]))


def importances(search: Search) -> dict[str, float]:
    """Each knob's share in what tells the best trials from the rest. Empty while there is too little to go on."""
    finished = [trial for trial in search.trials[1:] if trial.error is not None]
    if len(search.space.ranges) < 2 or len(finished) < 10:
        return {}
    evaluator = optuna.importance.PedAnovaImportanceEvaluator(target_quantile=0.25)
    return optuna.importance.get_param_importances(_study(search, finished), evaluator=evaluator)
