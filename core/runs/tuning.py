"""A search: trials ranked on validation alone, then a rematch over fresh seeds, and only then the test period."""

import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from statistics import fmean, variance

import pandas as pd

from core.errors import Refusal
from core.models import MODELS
from core.plan import check
from core.runs import calls
from core.runs.executor import Live, Stopped, Unreachable
from core.runs.proposals import Knobs, Proposer, best, trials_wanted
from core.runs.records import Data, Owner, Search, Trial
from core.runs.training import start_run
from core.runs.workbench import Workbench
from core.settings import Plan
from core.space import Space, settle

REMATCH_SEEDS = range(1001, 1006)
T_95 = 2.306
"""Student's t at 95% for two groups of five."""


def start_search(bench: Workbench, data: Data, defaults: Plan, space: Space) -> Search:
    space = settle(space, defaults.settings)
    check(bench.store.load(data), defaults)
    name = f"{'Sweep' if space.sweep else 'Search'} {bench.store.count(Search) + 1}: {defaults.task.target}"
    search = Search(name=name, data=data, defaults=defaults, space=space)
    return bench.start(bench.store.begin(search, data), partial(_conduct, bench))


def resume_search(bench: Workbench, search: Search) -> Search:
    with bench.store.transaction() as connection:
        search = bench.store.get(Search, search.id)
        if search.state in ("running", "done"):
            raise Refusal(f"{search.name} is {search.state}, so there is nothing to resume.")
        search = search.model_copy(update={"state": "running", "error": "", "owner": Owner()})
        bench.store.put(connection, search)
    return bench.start(search, partial(_conduct, bench))


def plan_of(search: Search, knobs: Knobs) -> Plan:
    return Plan(task=search.defaults.task, settings=search.defaults.settings.model_copy(update=knobs))


def trial_table(search: Search) -> pd.DataFrame:
    """A row for each trial, numbered from 1. The first is the untouched defaults."""
    defaults = search.defaults.settings.model_dump(include={*search.space.knobs, "seed"})
    columns = [*search.space.knobs, *(["seed"] if search.space.sweep else []), "error", "seconds", "failure"]
    rows = [defaults | trial.knobs | trial.model_dump() for trial in search.trials]
    table = pd.DataFrame(rows, columns=columns, index=pd.RangeIndex(1, len(rows) + 1, name="trial"))
    return table.astype(dict.fromkeys(columns[:-1], float))


def _conduct(bench: Workbench, search: Search, live: Live) -> None:
    # With a fixed number of trials under way, what Optuna knows at each ask does not depend on which worker is quicker.
    width = 3 * max(2, bench.cluster.size)
    rule = bench.run(partial(calls.best_rule, search.defaults), search.data, live, urgent=False)
    search = bench.store.change(search, rule=rule)
    pool = ThreadPoolExecutor(width)
    try:
        search = _try_settings(bench, search, live, pool, width)
        if not (found := best(search)):
            raise Refusal(f"Every trial failed. {search.trials[-1].failure}")
        live.doing = "Training the winner and the defaults again with fresh seeds"
        sentence = _rematch(bench, search, found[0], live, pool)
    except BaseException:
        live.stop.set()
        raise
    finally:
        pool.shutdown()
    label = f"Tuned {MODELS[search.defaults.settings.model].label}"
    winner = bench.wait(start_run(bench, search.data, plan_of(search, found[0]), label, urgent=False))
    if winner.state != "done":
        raise Refusal(winner.trouble)
    bench.store.change(search, state="done", sentence=sentence, winner=winner.id)


def _try_settings(bench: Workbench, search: Search, live: Live, pool: ThreadPoolExecutor, width: int) -> Search:
    proposer = Proposer(search)
    began = time.monotonic() - search.seconds
    deadline = began + 60 * search.space.minutes if search.space.minutes else float("inf")
    under_way: deque[Future[Trial]] = deque()
    live.total = trials_wanted(search)
    while True:
        live.done = len(search.trials)
        while len(under_way) < min(width, live.total - live.done) and (time.monotonic() < deadline or not live.done):
            under_way.append(pool.submit(_attempt, bench, search, live, proposer.ask()))
        if not under_way:
            return search
        proposer.tell(trial := under_way.popleft().result())
        search = bench.store.change(search, trials=(*search.trials, trial), seconds=time.monotonic() - began)


def _attempt(bench: Workbench, search: Search, live: Live, knobs: Knobs) -> Trial:
    try:
        work = partial(calls.trial, plan_of(search, knobs))
        error, seconds = bench.run(work, search.data, Live(stop=live.stop), urgent=False)
        trial = Trial(knobs=knobs, error=error, seconds=seconds)
    except Unreachable:
        raise
    except Refusal as refusal:
        trial = Trial(knobs=knobs, failure=str(refusal))
    if live.stop.is_set():  # It may have been cut short, and would then be ranked unfairly.
        raise Stopped
    return trial


def _rematch(bench: Workbench, search: Search, winner: Knobs, live: Live, pool: ThreadPoolExecutor) -> str:
    """The best of many trials was partly lucky. Seeds that took no part in the search show how much."""
    if plan_of(search, winner) == search.defaults:
        return "No other settings beat the untouched defaults on validation: keep them."
    seeds = REMATCH_SEEDS if search.seeded else [0]
    entries = [knobs | {"seed": seed} for knobs in (winner, {}) for seed in seeds]
    errors = [trial.error for trial in pool.map(partial(_attempt, bench, search, live), entries)]
    tuned, untouched = errors[: len(seeds)], errors[len(seeds) :]
    if None in tuned:
        return "The best settings failed to train with another seed, so their gain cannot be trusted."
    if None in untouched:
        return "The best settings trained with every seed, and the defaults did not."
    return weigh([error or 0 for error in tuned], [error or 0 for error in untouched])


def weigh(tuned: list[float], untouched: list[float]) -> str:
    """One sentence on whether the gain is larger than the luck of the seed."""
    scale = fmean(untouched) or 1
    gain = (fmean(untouched) - fmean(tuned)) / scale
    way = "lower" if gain >= 0 else "higher"
    said = f"The best settings have {abs(gain):.1%} {way} validation error than the defaults"
    if len(tuned) == 1:
        return f"{said}; this model uses no seed, so none of that is the luck of one."
    luck = T_95 * ((variance(tuned) + variance(untouched)) / len(tuned)) ** 0.5 / scale
    if gain > luck:
        return f"{said} over {len(tuned)} fresh seeds: a gain larger than the luck of the seed (±{luck:.1%})."
    return f"{said} over {len(tuned)} fresh seeds: no gain beyond the luck of the seed (±{luck:.1%})."
