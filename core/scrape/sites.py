"""The sites that Morrow can scrape. A new one is a module with a `NAME` and a `fetch_since`, listed here."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from core.data.dataset import Dataset
from core.errors import Refusal
from core.progress import Progress
from core.scrape import open_meteo, tianqi
from core.scrape.scraped import Scraped

SITES: dict[str, Callable[[dict[str, Any], pd.Timestamp, Path, Progress], Scraped]] = {
    tianqi.NAME: tianqi.fetch_since,
    open_meteo.NAME: open_meteo.fetch_since,
}
OVERLAP = pd.Timedelta(days=14)
"""The last readings are fetched again, since sites publish some late and revise others."""


def fetch_newer(dataset: Dataset, cache: Path, progress: Progress) -> Scraped:
    """Fetch from a little before the dataset's end until now, on the dataset's own clock."""
    if dataset.about.source.kind not in SITES:
        raise Refusal(f"{dataset.about.name} was not scraped from a site. Add newer data from a file.")
    source = dataset.about.source
    return SITES[source.kind](source.request, dataset.times[-1] - OVERLAP, cache, progress)
