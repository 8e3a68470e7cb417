"""What a column's name says about the quantity that it holds."""

import re


def is_direction(name: str) -> bool:
    """A compass direction in degrees."""
    return bool(re.search(r"direc|^wd\b|^wd_|风向|風向", name, re.I))


def never_negative(name: str) -> bool:
    """A concentration, an amount or a speed: its forecasts get a floor of 0."""
    return bool(re.search(r"pm_?\d|rain|precip", name, re.I))


def usual_target(names: list[str]) -> str:
    """The column that an analyst most likely came to forecast."""
    for pattern in (r"pm_?2[._]?5", r"temp|^min$|气温|温度"):
        for name in names:
            if re.search(pattern, name, re.I):
                return name
    return names[0]


def same_unit(one: str, other: str) -> bool:
    return one == other
