"""Commands that bring data in."""

from argparse import Namespace
from datetime import date
from functools import partial

import pandas as pd

from core.cli import INCOMPLETE
from core.cli.terminal import check_output, find, follow, read, receipt, say, show, write
from core.data.tidy import tidy_csv
from core.errors import Refusal
from core.runs.executor import Executor
from core.runs.importing import extend, importing, start_refresh, start_scrape
from core.runs.records import Data, Import
from core.runs.store import Store
from core.runs.workbench import Workbench
from core.scrape import open_meteo, tianqi


def import_files(options: Namespace) -> None:
    store = Store()
    check_output(options.out, *options.files)
    into = find(Data, store.datasets(), options.add_to) if options.add_to else None
    with importing(store, options.files[0].name):
        reading = read(options.files, options, into)
        datasets = [reading.pick(options.series)] if options.series or options.out or into else reading.datasets
        print(receipt(datasets[0]))
        if into:
            print(extend(store, into, datasets[0]))
            datasets = [store.load(store.data(into.id))]
        else:
            print(*(f"Saved as {data.name} (id {data.id})" for data in store.save(datasets)), sep="\n")
    if options.out:
        write(options.out, tidy_csv(datasets[0]))


def scrape_tianqi(options: Namespace) -> int:
    bench = _bench(options)
    scrape = partial(tianqi.scrape, options.city, options.first, options.last, bench.store.scrapes)
    return _finish(bench, start_scrape(bench, options.city, scrape), options)


def scrape_open_meteo(options: Namespace) -> int:
    bench = _bench(options)
    first, last = open_meteo.usual_span(options.kind)
    try:
        first, last = date.fromisoformat(options.first or str(first)), date.fromisoformat(options.last or str(last))
    except ValueError as error:
        raise Refusal(f"--from and --to take a date such as 2020-12-31: {error}.") from error
    places = dict(enumerate(open_meteo.search_places(options.place), 1))
    if not places:
        raise Refusal(f"Open-Meteo knows no place named {options.place}. Try the nearest town, without its country.")
    if not (place := places.get(options.pick or (1 if len(places) == 1 else 0))):
        listed = "".join(f"\n  --pick {number}  {place.label}" for number, place in places.items())
        raise Refusal(f"Which {options.place} is meant? Add one of:{listed}")
    scrape = partial(open_meteo.scrape, place, options.kind, first, last)
    return _finish(bench, start_scrape(bench, place.label, scrape), options)


def scrape_newer(options: Namespace) -> int:
    bench = _bench(options)
    return _finish(bench, start_refresh(bench, find(Data, bench.store.datasets(), options.dataset)), options)


def list_datasets(options: Namespace) -> None:
    rows = [(data.id, data.name, data.about.step.words(), data.about.source.label) for data in Store().datasets()]
    show(pd.DataFrame(rows, columns=["id", "name", "step", "source"]))


def _bench(options: Namespace) -> Workbench:
    check_output(options.out)
    return Workbench(Store(), Executor())


def _finish(bench: Workbench, job: Import, options: Namespace) -> int:
    try:
        job = follow(bench, job, "page")
    finally:
        bench.store.delete(job)
    dataset = bench.store.load(bench.store.data(job.dataset))
    print(receipt(dataset), dataset.about.source.credit, f"{job.outcome} Its id is {job.dataset}.", sep="\n")
    if options.out:
        write(options.out, tidy_csv(dataset))
    if job.problems:
        say(job.problems)
    return INCOMPLETE if job.problems else 0
