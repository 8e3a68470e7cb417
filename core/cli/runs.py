"""Commands that use a saved run."""

from argparse import Namespace
from pathlib import Path

from core.cli.terminal import check_output, find, read, receipt, say, show, write
from core.data.reading import File
from core.data.tidy import to_csv
from core.data.update import carried_on
from core.data.windows import read_answers, read_windows
from core.errors import Refusal
from core.findings import against_answers, unseen_sentence
from core.runs import archive
from core.runs.executor import Executor
from core.runs.importing import station_like
from core.runs.ranking import run_table
from core.runs.records import Data, Run
from core.runs.store import Store
from core.runs.training import outlook, predict_windows
from core.runs.workbench import Workbench


def _open(options: Namespace) -> tuple[Workbench, Run]:
    store = Store()
    return Workbench(store, Executor()), find(Run, store.all(Run), options.run)


def predict(options: Namespace) -> None:
    check_output(options.out, options.data, options.answers)
    bench, run = _open(options)
    path = Path(options.data) if options.data and Path(options.data).is_file() else None
    if path and (windows := read_windows(File.open(path))):
        predicted = predict_windows(bench, run, windows)
        if options.answers:
            print(against_answers(predicted, read_answers(File.open(options.answers)))[1])
        return write(options.out, to_csv(predicted.reset_index()))
    if options.answers:
        raise Refusal("--answers scores a file of homework windows. Give that file as DATA.")
    dataset = None
    if path:
        reading = read([path], options, run.data)
        own_station = run.data.about.series and not options.series and len(reading.datasets) > 1
        dataset = station_like(reading, run.data) if own_station else reading.pick(options.series)
        say(receipt(dataset, whole=False))
        dataset = carried_on(bench.store.load(run.data), dataset)
    elif options.data:
        dataset = bench.store.load(find(Data, bench.store.datasets(), options.data))
    elif any(data.id == run.data.id and data.table != run.data.table for data in bench.store.all(Data)):
        say(f"{run.data.name} has grown since this run. To forecast from its new end, give {run.data.id} as DATA.")
    ahead = outlook(bench, run, dataset)
    for line in filter(None, (unseen_sentence(ahead, bench.store.result(run).summary), *ahead.notes)):
        say(line)
    return write(options.out, to_csv(ahead.table))


def report(options: Namespace) -> None:
    from core.report import report_html  # Only this command needs Plotly.

    check_output(options.out)
    bench, run = _open(options)
    write(options.out or Path(f"morrow-{run.id}.html"), report_html(bench, run).encode())


def export(options: Namespace) -> None:
    check_output(options.out)
    bench, run = _open(options)
    write(options.out or Path(f"morrow-{run.id}{archive.SUFFIX}"), archive.export_run(bench.store, run))


def load(options: Namespace) -> None:
    try:
        content = options.file.read_bytes()
    except OSError as error:
        raise Refusal(f"{options.file} cannot be read: {error.strerror}.") from error
    run = archive.load_run(Store(), content)
    print(f"Loaded {run.name} (id {run.id}).")


def list_runs(options: Namespace) -> None:
    store = Store()
    table = run_table(store.all(Run))
    if options.json:
        print(table.to_json(orient="records", date_format="iso"))
    elif table.empty:
        print("No runs yet. Try: morrow train beijing-temperature")
    else:
        show(table[["run", "name", "dataset", "horizon", "verdict", "task", "rank", "validation_rmse", "test_rmse"]])
    if damaged := store.damaged(Run):
        say(f"Damaged, and so not listed: {damaged}.")
