"""The errors that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError


class Refusal(Exception):
    """Morrow cannot do this. The message is plain text that names the cause and the way out."""


@contextmanager
def refusing_invalid() -> Iterator[None]:
    """Turn pydantic's complaints about a user's values into a Refusal."""
    try:
        yield
    except ValidationError as error:
        problems = (
            f"{str(problem['loc'][0]).replace('_', ' ').capitalize()} cannot be {problem['input']}: "
            f"{problem['msg'].replace('Input', 'it', 1).partition(', unable to parse')[0]}."
            for problem in error.errors()
        )
        raise Refusal(" ".join(problems)) from error
