"""Commands that fit models."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from core.cli.parser import given
from core.cli.terminal import check_output, find, follow, open_data, say, show, write
from core.data.tidy import to_csv
from core.errors import Refusal
from core.findings import findings, score_table
from core.flags import flag
from core.plan import plan
from core.runs import batch
from core.runs.cluster import Cluster
from core.runs.executor import Executor
from core.runs.records import Run, Search
from core.runs.store import Store
from core.runs.training import outlook, start_run
from core.runs.workbench import Workbench
from core.runs.workers import Workers
from core.settings import Settings, Task
from core.space import Budget, Space, make_space


@contextmanager
def _bench(options: Namespace, many_fits: bool) -> Iterator[Workbench]:
    check_output(options.out, options.data)
    if many_fits and options.scheduler:
        executor: Executor = Cluster(options.scheduler)
    else:
        executor = Workers() if many_fits else Executor()
    with closing(Workbench(Store(), executor)) as bench:
        if isinstance(executor, Cluster):
            executor.connect()
        yield bench


def train(options: Namespace) -> None:
    check_output(options.backtest_out, options.data)
    if options.out and options.backtest_out and options.out.resolve() == options.backtest_out.resolve():
        raise Refusal("--out and --backtest-out name the same file. Give each its own.")
    if options.all_series and options.backtest_out:
        raise Refusal("--backtest-out writes one station's backtest. Pick it with --series, or use --out.")
    with _bench(options, options.all_series) as bench:
        if options.all_series:
            return _every_station(bench, options, None)
        (data,) = open_data(bench.store, options)
        planned = plan(bench.store.load(data), given(options, Task, Settings), options.preset)
        run = follow(bench, start_run(bench, data, planned), "epoch")
        if options.backtest_out:
            write(options.backtest_out, to_csv(bench.store.result(run).backtest.table("test")))
        return _conclude(bench, run, options)


def tune(options: Namespace) -> None:
    from core.runs.tuning import resume_search, start_search, trial_table  # Optuna is slow to import.

    if bool(options.data) == bool(options.resume):
        raise Refusal("Give either DATA to start a search, or --resume SEARCH.")
    space = _space(options)
    with _bench(options, many_fits=True) as bench:
        if options.resume:
            search = resume_search(bench, find(Search, bench.store.all(Search), options.resume))
        elif options.all_series:
            return _every_station(bench, options, space)
        else:
            (data,) = open_data(bench.store, options)
            defaults = plan(bench.store.load(data), given(options, Task, Settings), options.preset)
            search = start_search(bench, data, defaults, space)
        search = follow(bench, search, "trial")
        if search.state != "done":
            say(f"Stopped after {len(search.trials)} trials. To carry on: morrow tune --resume {search.id}")
            raise KeyboardInterrupt
        if not options.json:
            show(trial_table(search).reset_index().sort_values("error").head(10))
            print(f"\n{search.sentence}\n")
        facts = {"search": search.id, "trials": len(search.trials), "gain": search.sentence}
        return _conclude(bench, bench.store.get(Run, search.winner), options, **facts)


def _space(options: Namespace) -> Space:
    ranges, sweep = {}, None
    for word in options.search or ():
        knob, _, ends = word.partition("=")
        if ends and ends.count(":") != 1:
            raise Refusal(f"{word} is not a range. Write it as {flag(knob)[2:]}=LOW:HIGH.")
        ranges[knob.replace("-", "_")] = ends.split(":") if ends else None
    if options.sweep:
        knob, _, values = options.sweep.partition("=")
        sweep = (knob.replace("-", "_"), values.split(","))
    return make_space(ranges=ranges, sweep=sweep, **given(options, Budget))


def _conclude(bench: Workbench, run: Run, options: Namespace, **facts: Any) -> None:
    summary = bench.store.result(run).summary
    if options.out:
        write(options.out, to_csv(outlook(bench, run).table))
    if options.json:
        print(json.dumps({"run": run.id, **facts} | summary.model_dump(mode="json", exclude={"losses", "shapes"})))
        return
    print(summary.sentence, *summary.warnings, "", sep="\n")
    show(score_table(summary))
    print("", *findings(summary), f"Saved as {run.name} (id {run.id}).", sep="\n")


def _every_station(bench: Workbench, options: Namespace, space: Space | None) -> None:
    stations = open_data(bench.store, options, every_series=True)
    choices = given(options, Task, Settings)
    done = follow(bench, batch.start_batch(bench, stations, choices, options.preset, space), "station")
    table = batch.verdicts(done)
    if options.json:
        print(json.dumps({"batch": done.id, "stations": json.loads(table.to_json(orient="records"))}))
    else:
        show(table)
    if not any(station.run for station in done.stations):
        raise Refusal(f"No station could be trained. {done.stations[0].reason}")
    if options.out:
        write(options.out, to_csv(batch.forecasts(done)))
