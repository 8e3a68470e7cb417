"""What an import decided and what it changed."""

from pydantic import BaseModel


class Entry(BaseModel, frozen=True):
    topic: str
    text: str
    notable: bool = False
    """True where readings were changed, dropped or guessed at, so that the user should look."""


class Receipt(BaseModel, frozen=True):
    entries: tuple[Entry, ...] = ()

    @property
    def clean(self) -> bool:
        return not any(entry.notable for entry in self.entries)
