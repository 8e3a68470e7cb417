"""Loopback stand-ins for lishi.tianqi.com and Open-Meteo, with made-up readings for any dates.

    with tianqi_site(delay=0.2, faults={"202402": [503]}) as url:
        env = {"MORROW_TIANQI_URL": url, "MORROW_SCRAPE_PAUSE": "0"}

Both take these options:

- `delay`: seconds before each answer.
- `asked`: a list that collects the path and query of every request.
- `faults`: maps a piece of an address to what its requests get, one item each, and true answers after that
  (`itertools.repeat` never recovers). An item is a status, a `(status, text)` or `(status, text, headers)`,
  "drop" to hang up, "hang" to stay silent, or "cut" for the first half of the true answer.
"""

import json
import re
import socket
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd

from core.scrape import scraped

PLACES = [
    {"name": "Berlin", "latitude": 52.5, "longitude": 13.4, "timezone": "Europe/Berlin", "country": "Germany"},
    {"name": "Berlin", "latitude": 44.5, "longitude": -71.2, "timezone": "America/New_York", "admin1": "New Hampshire"},
    {"name": "Beijing", "latitude": 39.9, "longitude": 116.4, "timezone": "Asia/Shanghai", "country": "China"},
    {"name": "Adelaide", "latitude": -34.9, "longitude": 138.6, "timezone": "Australia/Adelaide"},
]
# The unit, usual level and swing of every variable whose name starts so.
VARIABLES = {
    "temperature_2m_max": ("°C", 15, 1),
    "temperature_2m_min": ("°C", 5, 1),
    "temperature": ("°C", 10, 1),
    "dew_point": ("°C", 3, 0.8),
    "precipitation": ("mm", 2, 0.05),
    "relative_humidity": ("%", 60, -1),
    "cloud_cover": ("%", 50, -2),
    "pressure": ("hPa", 1013, -0.5),
    "wind_speed": ("km/h", 14, 0.4),
    "wind_direction": ("°", 180, 7),
    "": ("μg/m³", 50, -2),
}


@contextmanager
def serving(answer, delay=0.0, faults=None, asked=None):
    """Serve `answer(path, query) -> (status, text[, headers])`, and yield the base address."""
    pending = {piece: iter(items) for piece, items in (faults or {}).items()}
    closing = Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if asked is not None:
                asked.append(self.path)
            fault = next((next(items, None) for piece, items in pending.items() if piece in self.path), None)
            closing.wait(None if fault == "hang" else delay)
            if fault in ("drop", "hang"):
                return
            url = urlsplit(self.path)
            reply = answer(url.path, dict(parse_qsl(url.query))) if fault in (None, "cut") else fault
            status, text, *headers = (reply, "") if isinstance(reply, int) else reply
            body = text[: len(text) // 2 if fault == "cut" else None].encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in dict(*headers, **{"Content-Length": len(body)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            closing.set()
            server.shutdown()


@contextmanager
def no_network():
    """Yield the address of a loopback port that is held but never answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def weather(times):
    """Seasons, days and some wandering, between -22 and 22, and the same for the same time in every request."""
    days = ((times - pd.Timestamp("2000")) / pd.Timedelta(days=1)).to_numpy()
    wandering = 2 * np.sin(days / 1.7) + 2 * np.sin(days / 4.3) + np.sin(days * 12.9898) * 43758.5453 % 2 - 1
    return -14 * np.cos(2 * np.pi * days / 365.25) - 3 * np.cos(2 * np.pi * days) + wandering


def tianqi_days(first, last):
    """What the stand-in holds for the months from `first` to `last`."""
    times = pd.date_range(first, pd.Period(last).end_time, name="time", unit="us")
    low = (weather(times) + 8).round() + 0.0
    high = low + 6 + times.day % 5
    return pd.DataFrame({"min": low, "max": high, "mean": (low + high) / 2}, times)


def tianqi_page(days, rows=10, chart=True):
    """A month's page with its first days as rows and, with `chart`, all of them in a script."""
    cells = '<div class="th200">{}</div>' + '<div class="th140">{}</div>' * 4
    items = [
        f"<li>{cells.format(f'{day:%Y-%m-%d} 星期一 ', f'{high:.0f}℃', f'{low:.0f}℃', '晴', '北风 2级')}"
        '<!-- <div class="th140">99℃</div> --></li>\n'
        for day, low, high in days[["min", "max"]].head(rows).itertuples()
    ]
    items.insert(10, '<div class="lishidesc2">查看更多</div>')
    script = (
        f"var hightemp = {json.dumps([f'{high:.0f}' for high in days['max']])};\n"
        f"var lowtemp = {[int(low) for low in days['min']]};\n"
        f"var timeaxis = {list(days.index.day)};\n"
    )
    header = cells.format("日期", "最高气温", "最低气温", "天气", "风向")
    return (
        f'<html><body>{header}<ul class="thrui">{"".join(items)}</ul><script>\n{script * chart}</script></body></html>'
    )


def tianqi_site(cities=("xian", "beijing", "dali1"), robots=None, missing=(), ten_days=(), **options):
    """The months in `missing` (YYYY-MM) have no page, and those in `ten_days` no chart."""

    def answer(path, query):
        if path == "/robots.txt" and robots:
            return 200, robots
        if path == "/404.html":
            return 200, "<html><h1>页面不存在</h1></html>"
        found = re.fullmatch(r"/([\w-]+)/(\d{4})(\d\d)\.html", path)
        if not found or found[1] not in cities or (month := f"{found[2]}-{found[3]}") in missing:
            return 302, "", {"Location": "/404.html"}
        return 200, tianqi_page(tianqi_days(month, month), chart=month not in ten_days)

    return serving(answer, **options)


def open_meteo_error(status, reason):
    return status, json.dumps({"error": True, "reason": reason})


def open_meteo_answer(path, query):
    if path == "/v1/search":
        found = [place for place in PLACES if place["name"].lower().startswith(query["name"].lower())]
        return 200, json.dumps({"results": found} if found else {})
    now, air = scraped.now(), path == "/v1/air-quality"
    first, last = pd.Timestamp(query["start_date"]), pd.Timestamp(query["end_date"])
    if not pd.Timestamp("2013" if air else "1940") <= first <= last <= now + pd.Timedelta(days=5 * air):
        return open_meteo_error(400, "The dates are out of the allowed range")
    step = "daily" if "daily" in query else "hourly"
    offset = now.tz_localize("UTC").tz_convert(query.get("timezone", "UTC")).utcoffset()
    times = pd.date_range(first, last + pd.Timedelta(hours=23), freq="D" if step == "daily" else "h")
    utc = times - offset
    in_europe = -25 < float(query["longitude"]) < 45
    known = (in_europe | (utc >= "2022-08-01")) if air else utc < now - pd.Timedelta(days=5)
    columns, units = {"time": np.datetime_as_string(times, "D" if step == "daily" else "m").tolist()}, {}
    for name in query[step].split(","):
        units[name], level, swing = next(value for start, value in VARIABLES.items() if name.startswith(start))
        columns[name] = np.where(known, (level + swing * weather(utc)).round(1), None).tolist()
    return 200, json.dumps({"utc_offset_seconds": int(offset.total_seconds()), f"{step}_units": units, step: columns})


def open_meteo_site(**options):
    """Knows the names in PLACES. As the real one does, it applies today's offset to every date, leaves the weather of
    the last five days null, and gives air quality for hours to come."""
    return serving(open_meteo_answer, **options)
