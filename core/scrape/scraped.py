"""What every scraper hands back."""

from dataclasses import dataclass

import pandas as pd

from core.data.dataset import About, Dataset
from core.data.receipt import Entry, Receipt


@dataclass(frozen=True)
class Scraped:
    dataset: Dataset
    problems: str
    """Empty, or one line that names the incomplete and missing months and what to do."""


def now() -> pd.Timestamp:
    """The time in UTC, without a zone."""
    return pd.Timestamp.now("UTC").tz_localize(None)


def finish(about: About, table: pd.DataFrame, arrived: pd.Series, advice: str, *notes: Entry) -> Scraped:
    """Put the readings on their step and name the faulty months. `arrived` has a truth for each time that is due."""
    shares = arrived.groupby(pd.DatetimeIndex(arrived.index).to_period("M")).mean()
    faults = {"Incomplete": shares[(shares > 0) & (shares < 1)], "Missing": shares[shares == 0]}
    named = [f"{fault}: {', '.join(map(str, months.index))}." for fault, months in faults.items() if len(months)]
    problems = " ".join([*named, advice]) if named else ""
    entries = (*notes, Entry(topic="Months", text=problems, notable=True)) if problems else notes
    table = table.sort_index().asfreq(about.step.freq).rename_axis("time")
    return Scraped(Dataset(about.model_copy(update={"receipt": Receipt(entries=entries)}), table), problems)
