"""A file's name and bytes, from a disk or an upload."""

from dataclasses import dataclass, field
from pathlib import Path

from core.data.limits import MAX_BYTES
from core.errors import Refusal


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)

    @classmethod
    def open(cls, path: str | Path) -> "File":
        path = Path(path)
        try:
            check_bytes(path.name, path.stat().st_size)
            with path.open("rb") as stream:
                # A pipe or a device reports no size.
                return cls(path.name, stream.read(path.stat().st_size or MAX_BYTES + 1))
        except OSError as error:
            raise Refusal(f"Cannot open {path}: {error.strerror}. Check the name and the folder.") from error


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            f"{name}: {size / 2**20:,.0f} MB is more than the {MAX_BYTES // 2**20} MB that Morrow reads at once. "
            "Export a shorter period, or fewer columns or stations."
        )
