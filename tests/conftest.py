import pytest
from hypothesis import settings

from core.runs.executor import Executor
from core.runs.store import Store
from core.runs.workbench import Workbench
from core.runs.workers import Workers

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a store of its own, and no way to a real site or cluster."""
    monkeypatch.setenv("MORROW_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MORROW_TIANQI_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("MORROW_OPEN_METEO_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("MORROW_SCRAPE_PAUSE", "0")
    monkeypatch.delenv("MORROW_SCHEDULER", raising=False)
    return tmp_path / "home"


@pytest.fixture
def bench():
    """Jobs run in this process."""
    return Workbench(Store(), Executor())


@pytest.fixture(scope="session")
def workers():
    pool = Workers(2)
    yield pool
    pool.close()


@pytest.fixture
def busy_bench(workers):
    """Jobs run in two worker processes."""
    return Workbench(Store(), workers)
