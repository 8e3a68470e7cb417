"""Counts and lists inside sentences."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[object], most: int = 12) -> str:
    words = [shortened(item) for item in items]
    return ", ".join(words[:most]) + f" and {len(words) - most:,} more" * (len(words) > most)


def shortened(item: object, most: int = 90) -> str:
    text = str(item)
    return text if len(text) <= most else text[: most - 1] + "…"
