"""Weather and air quality for any place on Earth, from Open-Meteo."""

from collections.abc import Iterator
from datetime import date, timedelta, timezone
from pathlib import Path
from typing import Any

import pandas as pd

from core.data.dataset import About, Source
from core.data.receipt import Entry
from core.errors import Refusal
from core.progress import Progress
from core.scrape import open_meteo_api, scraped
from core.scrape.open_meteo_api import Place, Places, Readings, Service
from core.scrape.open_meteo_feeds import AIR, FEEDS, Feed
from core.scrape.scraped import Scraped

NAME = "open-meteo"
KINDS = {"daily": "Daily weather", "hourly": "Hourly weather", "air-quality": "Hourly air quality"}
DAYS_A_REQUEST = 1096
CALLS_A_MINUTE = 600


def search_places(name: str) -> list[Place]:
    """Up to 20 places for the user to choose from, since the first is often not the one meant."""
    if not name.strip():
        return []
    # One try only: someone is waiting at a search box, which has no Stop button.
    service = Service("geocoding", Progress(), tries=1)
    return service.ask("/v1/search", Places, name=name.strip(), count=20, language="en").results


def usual_span(kind: str) -> tuple[date, date]:
    """Ten years of days or three of hours, up to today."""
    today = scraped.now().date()
    return date(today.year - (10 if kind == "daily" else 3), 1, 1), today


def scrape(place: Place, kind: str, first: date, last: date, progress: Progress) -> Scraped:
    """Fetch the days from `first` to `last`, in the place's standard time whatever the season."""
    return _Download(place, kind, place.standard_offset, progress).run(first, last)


def fetch_since(request: dict[str, Any], since: pd.Timestamp, cache: Path, progress: Progress) -> Scraped:
    download = _Download(Place(**request["place"]), request["kind"], request["utc_offset_seconds"], progress)
    return download.run(max(since.date(), download.feeds[0].start), date.max)


class _Download:
    def __init__(self, place: Place, kind: str, offset: int, progress: Progress) -> None:
        if kind not in KINDS:
            raise Refusal(f"Open-Meteo has no data of the kind {kind}. Choose one of {', '.join(KINDS)}.")
        self.place, self.kind, self.offset, self.progress = place, kind, offset, progress
        self.feeds = FEEDS[kind]
        self.services = {feed.service: Service(feed.service, progress) for feed in self.feeds}
        self.now = scraped.now() + pd.Timedelta(seconds=offset)
        self.units: dict[str, str] = {}
        self.spent = 0.0

    def run(self, first: date, last: date) -> Scraped:
        main, today = self.feeds[0], self.now.date()
        if first > last:
            raise Refusal(f"The first day, {first}, comes after the last, {last}. Swap them.")
        if not main.start <= first <= today:
            raise Refusal(f"{KINDS[self.kind]} runs from {main.start} to today. Choose a first day in that range.")
        last = min(last, today)
        spans = list(_spans(first, last))
        self.progress.done, self.progress.total = 0, len(spans) * len(self.feeds)
        table, trouble = pd.DataFrame(index=pd.DatetimeIndex([])), ""
        try:
            for start, end in spans:
                self.progress.doing = f"Fetching {start} to {end}"
                for feed in self.feeds:
                    # Weather is of no use for years that have no air quality.
                    if feed is main or len(table):
                        table = table.combine_first(self._fetch(feed, start, end))
                    self.progress.done += 1
        except Refusal as refusal:
            trouble = str(refusal)
        found = table.index[_arrived(main, table)]
        if found.empty:
            absent = f"Open-Meteo has nothing for {self.place.name} from {first} to {last}. {main.nature}"
            raise Refusal(f"Nothing was fetched. {trouble}" if trouble else f"{absent} Choose other dates.")
        return self._assemble(table.loc[found.min() : found.max()], first, last, trouble)

    def _fetch(self, feed: Feed, first: date, last: date) -> pd.DataFrame:
        hourly, (hours, odd) = feed.step.unit == "hour", divmod(self.offset, 3600)
        # Open-Meteo applies the offset in force today to the whole range, so ask in a zone that has only one.
        # No such zone is off the whole hour: there, hours are moved back below, which needs a day more at the end.
        zone = self.place.timezone if odd else f"Etc/GMT{-hours:+d}"
        end = last + timedelta(days=1 if odd and hourly else 0)
        if feed is not AIR:
            end = min(end, scraped.now().date())
        service = self.services[feed.service]
        self._keep_within_limit(service, feed.cost(first, end))
        answer = service.ask(
            f"/v1/{feed.service}",
            Readings,
            latitude=self.place.latitude,
            longitude=self.place.longitude,
            start_date=min(first, end),
            end_date=end,
            timezone=zone,
            models=feed.model,
            **{"hourly" if hourly else "daily": ",".join(feed.columns)},
        )
        self.units |= {name: answer.units.get(variable, "") for variable, name in feed.columns.items()}
        table = answer.table.reindex(columns=list(feed.columns)).rename(columns=feed.columns)
        if hourly:
            table.index += pd.Timedelta(hours=hours - answer.utc_offset_seconds // 3600)
        # Later hours, and a day that is not over, are forecasts that nothing marks as such.
        return table.reindex(_times(feed, first, last, self.now - pd.Timedelta(days=0 if hourly else 1))).dropna(
            how="all"
        )

    def _keep_within_limit(self, service: Service, cost: float) -> None:
        self.spent += cost
        if self.spent > CALLS_A_MINUTE and not service.key:
            service.client.wait(open_meteo_api.MINUTE, "Keeping within Open-Meteo's limit for one minute.")
            self.spent = cost

    def _assemble(self, table: pd.DataFrame, first: date, last: date, trouble: str) -> Scraped:
        names = [name for feed in self.feeds for name in feed.columns.values()]
        table = table.reindex(columns=names).dropna(axis="columns", how="all")
        arrived = []
        for feed in self.feeds:
            # The newest days are not due yet, unless the download broke off and they may only have been missed.
            until = self.now - pd.Timedelta(days=1 if trouble else feed.days_to_publish)
            arrived.append(_arrived(feed, table.reindex(_times(feed, first, last, until))))
        source = Source(
            kind=NAME,
            label="Open-Meteo",
            credit=" ".join(feed.credit for feed in self.feeds),
            url="https://open-meteo.com/",
            request={"place": self.place.model_dump(), "kind": self.kind, "utc_offset_seconds": self.offset},
        )
        about = About(
            name=f"{self.place.name} {KINDS[self.kind].lower()}",
            step=self.feeds[0].step,
            source=source,
            units={name: self.units[name] for name in table.columns},
        )
        natures = " ".join(feed.nature for feed in self.feeds)
        notes = [
            Entry(topic="Place", text=self.place.label),
            Entry(topic="Time", text=f"{timezone(timedelta(seconds=self.offset))} all year, with no daylight saving."),
            Entry(topic="Readings", text=natures),
        ]
        if empty := [name for name in names if name not in table]:
            notes.append(Entry(topic="Left out", text=f"No readings came for {', '.join(empty)}.", notable=True))
        advice = f"{trouble} Fetch these months again." if trouble else f"{natures} Choose other dates to avoid gaps."
        return scraped.finish(about, table, pd.concat(arrived), advice, *notes)


def _spans(first: date, last: date) -> Iterator[tuple[date, date]]:
    while first <= last:
        yield first, min(last, first + timedelta(days=DAYS_A_REQUEST - 1))
        first += timedelta(days=DAYS_A_REQUEST)


def _times(feed: Feed, first: date, last: date, until: pd.Timestamp) -> pd.DatetimeIndex:
    times = pd.date_range(first, last + timedelta(days=1), freq=feed.step.freq, unit="us")[:-1]
    return times[times <= until]


def _arrived(feed: Feed, table: pd.DataFrame) -> pd.Series:
    return table.filter(list(feed.columns.values())).notna().any(axis="columns")
