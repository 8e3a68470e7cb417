"""The dashboard's actions without a browser. Only the parser loads before a command is known, so help is instant."""

import os
import sys
from importlib import import_module

from core.cli.parser import build_parser
from core.errors import Refusal

REFUSED, INCOMPLETE, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


def main(arguments: list[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    module, function = options.action.split(".")
    try:
        code = getattr(import_module(f"core.cli.{module}"), function)(options) or 0
        sys.stdout.flush()
        return code
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return REFUSED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough. Python would flush to it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
