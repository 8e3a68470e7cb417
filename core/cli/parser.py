"""Commands and their flags. A setting's flag derives from its field."""

import os
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from core import VERSION
from core.data.options import ReadOptions
from core.fields import holds_many, kind_of, options_of
from core.flags import flag, from_text
from core.presets import PRESETS
from core.settings import Settings, Task
from core.space import KNOBS, Budget

DATA = "a file, a saved dataset or a sample (see: morrow datasets)"
RUN = "a run's id or name (see: morrow runs)"


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="morrow",
        description="Forecast weather and air quality. With no command, open the dashboard.",
        epilog="Exit codes: 0 done, 2 refused, 3 saved but incomplete. Datasets and runs are kept in MORROW_HOME.",
    )
    parser.add_argument("--version", action="version", version=VERSION)
    parser.add_argument("--port", type=int, help="the dashboard's port (default: the first free one from 8501)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _scheduler_flag(parser, os.environ.get("MORROW_SCHEDULER"))
    parser.set_defaults(action="serve.dashboard")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    _data_commands(commands)
    _training_commands(commands)
    _run_commands(commands)
    _cluster_commands(commands)
    return parser


def given(options: Namespace, *models: type[BaseModel]) -> dict[str, Any]:
    """The fields of these models that the user set."""
    fields = [field for model in models for field in model.model_fields]
    return {field: from_text(field, value) for field, value in vars(options).items() if field in fields}


def _command(commands: Any, name: str, action: str, help: str) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")
    parser.set_defaults(action=action)
    return parser


def _flags(parser: ArgumentParser, title: str, model: type[BaseModel]) -> None:
    group = parser.add_argument_group(title)
    for name, field in model.model_fields.items():
        form: dict[str, Any] = {"metavar": {int: "N", float: "X", str: "TEXT"}.get(kind_of(field), "TIME")}
        if kind_of(field) is bool:
            form = {"action": BooleanOptionalAction}
        elif options_of(field):
            form = {"choices": options_of(field)}
        elif holds_many(field):
            form |= {"nargs": "*", "action": "extend"}
        group.add_argument(flag(name), default=SUPPRESS, help=str(field.description).replace("%", "%%"), **form)


def _reading_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--series", metavar="VALUE", help="the station or city, where a file holds several")
    _flags(parser, "reading a file (decided for you unless given)", ReadOptions)


def _out_flag(parser: ArgumentParser, help: str, required: bool = False) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help=help, required=required)


def _scheduler_flag(parser: ArgumentParser, default: str | None = SUPPRESS) -> None:
    help = "run searches and batches on this Dask scheduler"
    parser.add_argument("--scheduler", metavar="ADDRESS", default=default, help=help)


def _data_commands(commands: Any) -> None:
    read = _command(commands, "import", "data.import_files", "read files, show what was decided, and save the dataset")
    read.add_argument("files", type=Path, nargs="+", metavar="FILE", help="several files are joined in time")
    read.add_argument("--add-to", metavar="DATASET", help="add the readings to this saved dataset")
    _out_flag(read, "also write a tidy CSV")
    _reading_flags(read)

    sites = commands.add_parser("scrape", help="fetch a series from a site").add_subparsers(required=True, dest="site")
    tianqi = _command(
        sites, "tianqi", "data.scrape_tianqi", "daily temperatures of a Chinese city from lishi.tianqi.com"
    )
    tianqi.add_argument("city", metavar="CITY", help="as in the page's address, such as xian, or that address itself")
    tianqi.add_argument("--from", dest="first", default="2011-01", metavar="YYYY-MM", help="default: %(default)s")
    tianqi.add_argument("--to", dest="last", default="2020-12", metavar="YYYY-MM", help="default: %(default)s")
    meteo = _command(sites, "open-meteo", "data.scrape_open_meteo", "weather or air quality of any place on Earth")
    meteo.add_argument("place", metavar="PLACE", help="a name to search for")
    meteo.add_argument("--pick", type=int, metavar="N", help="which place, where several have that name")
    meteo.add_argument("--kind", choices=("daily", "hourly", "air-quality"), default="daily", help="default: daily")
    meteo.add_argument("--from", dest="first", metavar="YYYY-MM-DD", help="default: ten years ago; three for hours")
    meteo.add_argument("--to", dest="last", metavar="YYYY-MM-DD", help="default: today")
    newer = _command(sites, "newer", "data.scrape_newer", "bring a scraped dataset up to date")
    newer.add_argument("dataset", metavar="DATASET")
    for site in (tianqi, meteo, newer):
        _out_flag(site, "also write a tidy CSV")

    _command(commands, "datasets", "data.list_datasets", "list the samples and saved datasets")


def _training_commands(commands: Any) -> None:
    train = _command(commands, "train", "train.train", "train a model, backtest it, and give a verdict")
    train.add_argument("--backtest-out", type=Path, metavar="FILE", help="write the test period's forecasts")
    tune = _command(commands, "tune", "train.tune", "search for better settings on validation data")
    tune.add_argument(
        "--search",
        nargs="+",
        metavar="KNOB[=LOW:HIGH]",
        help=f"from {', '.join(flag(knob)[2:] for knob in KNOBS)} (default: the model's main knobs)",
    )
    tune.add_argument("--sweep", metavar="KNOB=A,B,C", help="try just these values of one knob")
    tune.add_argument("--resume", metavar="SEARCH", help="carry on with a search that was stopped or interrupted")
    _flags(tune, "budget (30 trials unless given)", Budget)
    for parser in (train, tune):
        parser.add_argument(
            "data", metavar="DATA", nargs="?" if parser is tune else None, help=f"{DATA}, or a run's id"
        )
        parser.add_argument("--preset", choices=PRESETS, help="start from a well-known recipe")
        parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
        parser.add_argument("--all-series", action="store_true", help="do so for every station of the file")
        _out_flag(parser, "write the forecast after the end of the data, of every station with --all-series")
        _scheduler_flag(parser)
        _flags(parser, "task (defaults suit the data; `none` clears a value)", Task)
        _flags(parser, "model", Settings)
        _reading_flags(parser)


def _run_commands(commands: Any) -> None:
    predict = _command(commands, "predict", "runs.predict", "forecast the steps after the end of the data")
    report = _command(commands, "report", "runs.report", "write a run's report as one HTML file that opens offline")
    export = _command(commands, "export", "runs.export", "write a run as one file, for another machine")
    for parser in (predict, report, export):
        parser.add_argument("run", metavar="RUN", help=RUN)
    predict.add_argument("data", metavar="DATA", nargs="?", help=f"{DATA}, or homework windows; default: the run's own")
    predict.add_argument(
        "--answers", type=Path, metavar="FILE", help="score homework windows against this id,value file"
    )
    _out_flag(predict, "the CSV to write", required=True)
    _reading_flags(predict)
    _out_flag(report, "default: morrow-RUN.html")
    _out_flag(export, "default: morrow-RUN.morrow")
    _command(commands, "load", "runs.load", "add an exported run to the store").add_argument("file", type=Path)
    runs = _command(commands, "runs", "runs.list_runs", "list the saved runs")
    runs.add_argument("--json", action="store_true", help="print them as JSON")


def _cluster_commands(commands: Any) -> None:
    scheduler = _command(commands, "scheduler", "serve.scheduler", "start a Dask scheduler, for a trusted network only")
    scheduler.add_argument("--port", type=int, default=8786, help="default: %(default)s")
    worker = _command(commands, "worker", "serve.worker", "start Dask workers that can run Morrow's models")
    worker.add_argument("address", metavar="ADDRESS", help="the scheduler's, such as tcp://127.0.0.1:8786")
    worker.add_argument("--processes", type=int, default=1, metavar="N", help="one for each core to use (default: 1)")
    for parser in (scheduler, worker):
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
