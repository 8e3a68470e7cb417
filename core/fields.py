"""What a pydantic field says about the flag or widget that sets it."""

from collections.abc import Iterator
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    if get_origin(annotation) is not Literal:
        for part in get_args(annotation):
            yield from _parts(part)


def kind_of(field: FieldInfo) -> type:
    """The type of one value: float for `tuple[float, ...] | None`, and str for a choice of words."""
    return next((part for part in _parts(field.annotation) if isinstance(part, type) and part is not NoneType), str)


def options_of(field: FieldInfo) -> tuple[str, ...]:
    return next((get_args(part) for part in _parts(field.annotation) if get_origin(part) is Literal), ())


def holds_many(field: FieldInfo) -> bool:
    return any(get_origin(part) is tuple for part in _parts(field.annotation))


def is_optional(field: FieldInfo) -> bool:
    return NoneType in _parts(field.annotation)


def bounds_of(field: FieldInfo) -> tuple[Any, Any]:
    low, high = (
        next((getattr(rule, name) for rule in field.metadata for name in names if hasattr(rule, name)), None)
        for names in (("ge", "gt"), ("le",))
    )
    return low, high
