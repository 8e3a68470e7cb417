"""Bringing data into the store, from files and from sites."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from core.data.dataset import Dataset
from core.data.reading import Reading
from core.data.update import add_newer
from core.errors import Refusal
from core.progress import Progress
from core.runs.executor import Live
from core.runs.records import Data, Import
from core.runs.store import Store
from core.runs.workbench import Workbench
from core.scrape.scraped import Scraped
from core.scrape.sites import fetch_newer


@contextmanager
def importing(store: Store, name: str) -> Iterator[None]:
    """Leave a trace only if the process dies meanwhile, so that the import shows as interrupted."""
    job = store.add(Import(name=name))
    try:
        yield
    finally:
        with suppress(Refusal):
            store.delete(job)


def replace_datasets(store: Store, made: list[Data], datasets: list[Dataset]) -> tuple[list[Data], list[Data]]:
    """Save a file's new reading in place of what its last one `made`. Returns all that is saved, and what is new."""
    untouched = [data for data in store.all(Data) if data in made]
    for data in untouched:
        store.delete(data)
    known = {data.id for data in store.all(Data)}
    saved = store.save(datasets)
    return saved, [data for data in saved if data.id not in known]


def station_like(reading: Reading, data: Data) -> Dataset:
    """The station of a file that carries on a saved dataset."""
    if len(reading.datasets) > 1 and not data.about.series:
        raise Refusal(f"This file holds {len(reading.datasets)} stations. Use a file with only that of {data.name}.")
    return reading.pick(data.about.series[0] if data.about.series and reading.datasets[0].about.series else None)


def extend(store: Store, data: Data, newer: Dataset) -> str:
    """Add newer readings to a saved dataset, and say what changed."""
    if data.is_sample:
        raise Refusal("A sample cannot grow. Download it, import that file, and add the newer data to it.")
    update = add_newer(store.load(data), newer)
    store.grow(data, update.dataset)
    return update.sentence


def _earlier_try(store: Store, scraped: Dataset) -> Data | None:
    """The saved part of this scrape, which a second try completes. What the first try lacked is then out of date."""
    for data in store.all(Data):
        if data.about.source == scraped.about.source and store.load(data).times.isin(scraped.times).all():
            return data.model_copy(update={"about": scraped.about})
    return None


def start_scrape(
    bench: Workbench, name: str, scrape: Callable[[Progress], Scraped], into: Data | None = None
) -> Import:
    def fetch(job: Import, live: Live) -> None:
        scraped = scrape(live)
        if data := into or _earlier_try(bench.store, scraped.dataset):
            outcome = f"{data.name}: {extend(bench.store, data, scraped.dataset)}"
        else:
            (data,) = bench.store.save([scraped.dataset])
            outcome = f"Saved as {data.name}."
        bench.store.change(job, state="done", dataset=data.id, outcome=outcome, problems=scraped.problems)

    return bench.start(bench.store.add(Import(name=name)), fetch)


def start_refresh(bench: Workbench, data: Data) -> Import:
    dataset = bench.store.load(data)
    return start_scrape(
        bench, f"Newer data for {data.name}", lambda live: fetch_newer(dataset, bench.store.scrapes, live), into=data
    )
