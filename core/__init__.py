"""All of Morrow's logic. Imports point down the flow: data, task, models, evaluation, runs, charts."""

VERSION = "0.1.0"
