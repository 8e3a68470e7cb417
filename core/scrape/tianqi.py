"""Daily lows and highs of Chinese cities from lishi.tianqi.com, a page a month."""

import os
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from core.data.dataset import About, Source
from core.data.receipt import Entry
from core.data.step import Step
from core.data.tianqi_page import UNITS, read_month
from core.errors import Refusal
from core.progress import Progress
from core.scrape import scraped
from core.scrape.client import Client, Unavailable, usual_pause
from core.scrape.scraped import Scraped

NAME = "tianqi"
SITE = "lishi.tianqi.com"
FIRST_MONTH = pd.Period("2011-01")
CITIES = {
    "xian": "Xi'an 西安",
    "baoji": "Baoji 宝鸡",
    "beijing": "Beijing 北京",
    "changchun": "Changchun 长春",
    "changsha": "Changsha 长沙",
    "chengdu": "Chengdu 成都",
    "chongqing": "Chongqing 重庆",
    "dalian": "Dalian 大连",
    "dongguan": "Dongguan 东莞",
    "foshan": "Foshan 佛山",
    "fuzhou": "Fuzhou 福州",
    "guangzhou": "Guangzhou 广州",
    "hangzhou": "Hangzhou 杭州",
    "hefei": "Hefei 合肥",
    "nanjing": "Nanjing 南京",
    "shanghai": "Shanghai 上海",
    "wuhan": "Wuhan 武汉",
    "yinchuan": "Yinchuan 银川",
    "zhengzhou": "Zhengzhou 郑州",
}
DAYS_TO_PUBLISH = 3
FAILURES_IN_A_ROW = 3
MONTHS_TO_FIND_A_CITY = 12
WAYS_OUT = "You can also use Open-Meteo, or upload pages saved from a browser."
PASTE = "paste the address of the city's page on that site"


def scrape(city: str, first: str, last: str, cache: Path, progress: Progress) -> Scraped:
    """Fetch the months from `first` to `last`, as YYYY-MM, for a city's slug, name or page address."""
    slug, months = _slug(city), _months(first, last)
    client = Client(os.environ.get("MORROW_TIANQI_URL") or f"https://{SITE}", progress, usual_pause())
    # A stand-in's months must never pass for the site's own.
    folder = cache / NAME / re.sub(r"[^\w.]", "_", client.host) / slug
    found = {month: days for month in months if (days := _kept(folder, month)) is not None}
    progress.done, progress.total = len(found), len(months)
    trouble, failures = "", 0
    for month in [month for month in months if month not in found]:
        progress.doing = f"Fetching {month}"
        try:
            days, failures = _fetch(client, slug, month), 0
        except Refusal as refusal:
            days, failures, trouble = None, failures + 1, f"{refusal} "
            if not isinstance(refusal, Unavailable) or failures == FAILURES_IN_A_ROW:
                break
        if days is not None:
            found[month] = days
            _keep(folder, month, days)
        progress.done += 1
        if not found and slug not in CITIES and progress.done == MONTHS_TO_FIND_A_CITY:
            break
    if not found:
        absent = f"{SITE} has no readings for {slug} from {months[0]} to {month}. Choose other months, or {PASTE}."
        raise Refusal(f"Nothing was fetched for {slug}. {trouble}{WAYS_OUT}" if trouble else absent)
    advice = f"{trouble}A second try asks for these months only. {WAYS_OUT}"
    return _assemble(slug, months, pd.concat(found.values()), advice)


def fetch_since(request: dict[str, str], since: pd.Timestamp, cache: Path, progress: Progress) -> Scraped:
    return scrape(request["city"], str(max(since.to_period("M"), FIRST_MONTH)), f"{_today():%Y-%m}", cache, progress)


def _slug(city: str) -> str:
    text = city.strip().lower().replace("’", "'")
    for slug, name in CITIES.items():
        if text.removesuffix("市") in (name.lower(), *name.lower().split()):
            return slug
    if found := re.fullmatch(r"(?:(?:https?://)?[^/]+\.[^/.]+/)?([a-z0-9][a-z0-9-]{0,60})(?:[/?#].*)?", text):
        return found[1]
    raise Refusal(f"Morrow does not know what {SITE} calls {city}. Pick a listed city, or {PASTE}.")


def _months(first: str, last: str) -> pd.PeriodIndex:
    for text in (first, last):
        if not re.fullmatch(r"[1-9]\d{3}-(0?[1-9]|1[0-2])", text, re.ASCII):
            raise Refusal(f"{text} is not a month. Write it as YYYY-MM, such as 2020-12.")
    start, end, latest = pd.Period(first, "M"), pd.Period(last, "M"), _today().to_period("M")
    if start > end:
        raise Refusal(f"The first month, {start}, comes after the last, {end}. Swap them.")
    if not FIRST_MONTH <= start <= latest:
        raise Refusal(f"{SITE} runs from {FIRST_MONTH} to {latest}. Choose a first month in that range.")
    return pd.period_range(start, min(end, latest))


def _today() -> pd.Timestamp:
    """The date in China."""
    return (scraped.now() + pd.Timedelta(hours=8)).normalize()


def _fetch(client: Client, slug: str, month: pd.Period) -> pd.DataFrame | None:
    days = read_month(client.page(f"/{slug}/{month.strftime('%Y%m')}.html"))
    if days is None:
        return None
    # The site can answer with another month, and a day has no low or high until it is over.
    days = days[(pd.DatetimeIndex(days.index).to_period("M") == month) & (days.index < _today())]
    return None if days.empty else days


def _kept(folder: Path, month: pd.Period) -> pd.DataFrame | None:
    try:
        return pd.read_parquet(folder / f"{month}.parquet")
    except (OSError, ValueError):
        return None


def _keep(folder: Path, month: pd.Period, days: pd.DataFrame) -> None:
    """Save a whole month. The scrape goes on if it cannot be saved: it will only be fetched again."""
    if len(days.dropna()) == month.days_in_month:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=folder) as scratch:
                days.to_parquet(draft := Path(scratch, "month"))
                draft.replace(folder / f"{month}.parquet")


def _assemble(slug: str, months: pd.PeriodIndex, table: pd.DataFrame, advice: str) -> Scraped:
    due = pd.date_range(months[0].start_time, min(months[-1].end_time, _today() - pd.Timedelta(days=DAYS_TO_PUBLISH)))
    source = Source(kind=NAME, label=SITE, credit=SITE, url=f"https://{SITE}/{slug}/index.html", request={"city": slug})
    about = About(name=f"{CITIES.get(slug, slug)} daily temperature", step=Step(unit="day"), source=source, units=UNITS)
    note = Entry(topic="Columns", text="mean is the midpoint of min and max.")
    return scraped.finish(about, table, table["mean"].reindex(due).notna(), advice, note)
