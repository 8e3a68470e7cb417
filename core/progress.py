"""How long work reports to whoever waits for it, and hears that it should stop."""

from dataclasses import dataclass, field
from threading import Event


@dataclass
class Progress:
    """Written by the working thread, read by a page or a progress bar."""

    done: int = 0
    total: int = 0
    doing: str = ""
    stop: Event = field(default_factory=Event)
