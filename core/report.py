"""A run as one HTML file that opens offline."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from core import VERSION
from core.charts import evidence, loss, replay, series
from core.charts.style import CONFIG
from core.data.dataset import Dataset
from core.data.profile import describe
from core.findings import amount, ending, findings, score_table, unseen_sentence
from core.flags import choices_of, command
from core.runs.ranking import settings_table
from core.runs.records import Run
from core.runs.training import outlook
from core.runs.workbench import Workbench

TEMPLATE = Path(__file__).resolve().parents[1] / "assets" / "report.html"


def _charts(*figures: go.Figure) -> str:
    return "".join(
        figure.to_html(full_html=False, include_plotlyjs=False, auto_play=False, config=CONFIG) for figure in figures
    )


def _list(lines: Iterable[str]) -> str:
    return "".join(f"<li>{escape(line)}</li>" for line in lines)


def _table(table: pd.DataFrame, header: bool = True) -> str:
    return table.to_html(index=False, header=header, border=0, float_format=amount, na_rep="", justify="left")


def report_html(bench: Workbench, run: Run, newer: Dataset | None = None) -> str:
    """The forecast starts at the end of `newer`, by default the run's own dataset."""
    result, about, ahead = bench.store.result(run), run.data.about, outlook(bench, run, newer)
    latest = (newer or bench.store.load(run.data)).table[run.plan.task.target]
    summary, backtest = result.summary, result.backtest
    pairs = backtest.table("test", lead := summary.leads[0])
    texts = {
        "name": run.name,
        "dataset": f"{run.data.name}: {describe(bench.store.load(run.data))}",
        "credit": about.source.credit or about.source.label,
        "link": about.source.url if about.source.url.startswith("https://") else "",
        "verdict": summary.verdict,
        "sentence": summary.sentence,
        "command": command(run.data.id if run.data.is_sample else run.id, choices_of(run.plan)),
        "made": f"Trained on {run.created:%Y-%m-%d} and reported by Morrow {VERSION}.",
    }
    parts = {
        "warnings": _list(filter(None, [*summary.warnings, unseen_sentence(ahead, summary)])),
        "forecast": _charts(series.forecast_chart([(summary, latest, ahead.table)]))
        + _table(ahead.table.assign(time=ahead.table["time"].map(summary.step.stamp))),
        "scores": _table(score_table(summary)),
        "findings": _list(dict.fromkeys([ending(summary), *findings(summary), *ahead.notes])),
        "evidence": _charts(
            series.predicted_chart({"Predicted": result}, lead),
            evidence.lead_chart({"Model": summary}),
            replay.replay_chart(result, replay.nearest_origin(result, pairs["origin"].min().tz_localize(None))),
            evidence.residual_chart(pairs, summary, lead),
            evidence.coverage_chart(summary),
            loss.loss_chart(summary.losses, summary.unit, max(summary.losses.epochs[-1], 1)),
        ),
        "settings": _table(settings_table([run]).reset_index(), header=False),
        "receipt": _list(f"{entry.topic}: {entry.text}" for entry in about.receipt.entries),
        "plotly": get_plotlyjs(),
    }
    template = Template(TEMPLATE.read_text(encoding="utf-8"))
    return template.substitute({name: escape(text) for name, text in texts.items()} | parts)
