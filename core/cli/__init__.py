"""The dashboard's actions without a browser. Only the parser loads before a command is known, so help is instant."""

import sys
from importlib import import_module

from core.cli.parser import build_parser
from core.errors import Refusal

REFUSED, INCOMPLETE, INTERRUPTED = 2, 3, 130


def main(arguments: list[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    module, function = options.action.split(".")
    try:
        return getattr(import_module(f"core.cli.{module}"), function)(options) or 0
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
