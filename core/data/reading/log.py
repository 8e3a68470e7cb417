"""How the steps of a reading report: what they decided, and what they cannot decide."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from core.data.dataset import About
from core.data.options import ReadOptions
from core.data.receipt import Entry
from core.data.wording import listed
from core.errors import Refusal


class Ambiguous(Refusal):
    """The user must set `option`, a field of ReadOptions, to one of `choices`."""

    def __init__(self, message: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option, self.choices = option, tuple(choices)


@dataclass
class Log:
    options: ReadOptions
    entries: list[Entry] = field(default_factory=list)
    decided: dict[str, Any] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """Column names by the reason."""
    onto: About | None = None
    """The dataset that the file is to be added to."""

    def note(self, topic: str, text: str, notable: bool = False) -> None:
        self.entries.append(Entry(topic=topic, text=text, notable=notable))

    def leave_out(self, column: str, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(column)

    def keeps(self, column: str) -> bool:
        return column in (self.options.keep or ())

    def all_entries(self) -> list[Entry]:
        return self.entries + [
            Entry(topic="Left out", text=f"{reason}: {listed(dict.fromkeys(names), 15)}", notable=reason == UNREADABLE)
            for reason, names in self.left_out.items()
        ]


UNREADABLE = "Mostly not numbers"
