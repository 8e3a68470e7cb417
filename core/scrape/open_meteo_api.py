"""Open-Meteo's side of the conversation: its hosts, key, limits and answers."""

import os
from contextlib import suppress
from functools import cached_property
from typing import Any, Self, TypeVar
from zoneinfo import ZoneInfo

import pandas as pd
from pydantic import AliasChoices, BaseModel, Field, FiniteFloat, ValidationError, model_validator

from core.errors import Refusal
from core.progress import Progress
from core.scrape import scraped
from core.scrape.client import TRIES, Answer, Client, Unavailable

Shape = TypeVar("Shape", bound=BaseModel)

MINUTE = 60


class Place(BaseModel, frozen=True):
    name: str
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    timezone: str = ""
    admin1: str = ""
    country: str = ""

    @property
    def label(self) -> str:
        """With coordinates, since one region can hold several places of one name."""
        names = dict.fromkeys(filter(None, (self.name, self.admin1, self.country)))
        return f"{', '.join(names)} ({self.latitude:.2f}, {self.longitude:.2f})"

    @property
    def standard_offset(self) -> int:
        """Seconds ahead of UTC without daylight saving. With no known zone, the longitude decides."""
        try:
            zone = ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError):
            return round(self.longitude / 15) * 3600
        seasons = (pd.Timestamp(scraped.now().year, month, 15) for month in (1, 7))
        return min(int((time - time.tz_localize(zone).tz_convert(None)).total_seconds()) for time in seasons)


class Places(BaseModel):
    results: list[Place] = []


class Complaint(BaseModel):
    reason: str


class Columns(BaseModel, extra="allow"):
    __pydantic_extra__: dict[str, list[FiniteFloat | None]]
    time: list[str]


class Readings(BaseModel):
    utc_offset_seconds: int = Field(gt=-86_400, lt=86_400)
    columns: Columns = Field(validation_alias=AliasChoices("daily", "hourly"))
    units: dict[str, str] = Field(validation_alias=AliasChoices("daily_units", "hourly_units"))

    @cached_property
    def table(self) -> pd.DataFrame:
        times = pd.to_datetime(self.columns.time, format="ISO8601")
        return pd.DataFrame(self.columns.model_extra, times, dtype=float)

    @model_validator(mode="after")
    def _is_a_series(self) -> Self:
        times = pd.DatetimeIndex(self.table.index)
        if times.tz or times.hasnans or not times.is_unique:
            raise ValueError("the times are not plain and distinct")
        return self


class Service:
    """One of Open-Meteo's hosts, such as `archive`."""

    def __init__(self, name: str, progress: Progress, tries: int = TRIES) -> None:
        self.key = os.environ.get("MORROW_OPEN_METEO_KEY", "").strip()
        host = f"https://{'customer-' * bool(self.key)}{name}-api.open-meteo.com"
        self.client = Client(os.environ.get("MORROW_OPEN_METEO_URL") or host, progress, tries=tries)

    def ask(self, path: str, shape: type[Shape], **params: Any) -> Shape:
        return self.client.get(path, lambda answer: self._read(answer, shape), params | {"apikey": self.key or None})

    def _read(self, answer: Answer, shape: type[Shape]) -> Shape:
        if answer.status == 200:
            with suppress(ValidationError):
                return shape.model_validate_json(answer.text)
            raise Unavailable("Open-Meteo sent a broken answer.")
        reason = self._reason(answer)
        if answer.status == 429 and reason.startswith("Minutely"):
            raise Unavailable("Open-Meteo's limit for one minute is used up.", MINUTE)
        if answer.status == 429 and reason.startswith(("Hourly", "Daily")):
            period, when = ("hour", "in an hour") if reason.startswith("Hourly") else ("day", "tomorrow")
            raise Refusal(f"Open-Meteo's free limit for one {period} is used up. Try again {when}.")
        if answer.status in (400, 401, 403) and reason:
            raise Refusal(f"Open-Meteo refused the request: {reason.rstrip('.')}.")
        self.client.check(answer)
        raise Refusal(f"Open-Meteo gave an unexpected answer (HTTP {answer.status}). Try again later.")

    def _reason(self, answer: Answer) -> str:
        try:
            reason = Complaint.model_validate_json(answer.text).reason
        except ValidationError:
            return ""
        return " ".join((reason.replace(self.key, "(your key)") if self.key else reason).split())[:300]
