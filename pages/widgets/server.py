"""What all visitors share: the workbench, Plotly's script, and the cookie that tells browsers apart."""

import os
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.runs.cluster import Cluster
from core.runs.store import Store
from core.runs.workbench import Workbench
from core.runs.workers import Workers

COOKIE = "morrow"


@cache
def bench() -> Workbench:
    address = os.environ.get("MORROW_SCHEDULER")
    return Workbench(Store(), Workers(), Cluster(address) if address else None)


def store() -> Store:
    return bench().store


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    with closing(bench()):
        threading.Thread(target=_prepare_first_page, daemon=True).start()
        yield


def _prepare_first_page() -> None:
    """Imports, samples and Plotly's first figure take a second, which the browser spends loading its own scripts."""
    from core.charts.series import series_chart
    from core.data.samples import SAMPLES, load_sample

    for name in ("explore", "scrape", "task", "upload"):
        import_module(f"pages.widgets.{name}")
    first, *_ = [load_sample(key) for key in SAMPLES]
    series_chart(first.table.iloc[:, 0], "", None).to_json()


def _plotly(request: Request) -> FileResponse:
    return FileResponse(str(files("plotly") / "package_data/plotly.min.js"), headers={"Cache-Control": "max-age=3600"})


def _with_cookie(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and COOKIE not in Request(scope).cookies:
                cookie = f"{COOKIE}={secrets.token_hex(16)}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        await app(scope, receive, send_with_cookie)

    return serve


ROUTES = [Route("/morrow/plotly.min.js", _plotly)]
MIDDLEWARE = [Middleware(_with_cookie)]
