"""Numbers that stand for no reading."""

import numpy as np

from core.data.quantities import PRESSURE, SPEED, TEMPERATURE, is_direction, never_negative, says

NINES = [float("9" * whole + "." + "9" * decimals) for whole in range(2, 9) for decimals in range(4)]
OTHERS = [6999, 7999, 8888, 32700, 32744, 32766, 32767, 32768, 65535, 999_990, 999_998]
NEGATIVES = [-each for each in (*NINES, *OTHERS, 9, 9.9, 9.99, 200, 777, 888, 7777, 9990)]
# Other last digits give the reason why there is no reading.
REASONS = [float(f"-{start}{digit}") for start in ("99.", "99", "999.", "999") for digit in range(1, 9)]
# What a logger writes when its sensor is off: the end of its range of numbers, or absolute zero.
FAULTS = [-127, -273.15, -327.68, 327.67, 655.35, -3276.8, 3276.7, 6553.5]
CODES = np.array([*NINES, *OTHERS, *NEGATIVES, *REASONS, *FAULTS, 888, 990])
# The fill values of gridded data, such as 1e20 and 9.97e36.
HUGE = 1e19


def missing_codes(values: np.ndarray, name: str) -> list[float]:
    """The usual codes that occur in a column and stand too far apart from its other values to be readings."""
    large = values[(values >= 99) | (values <= -9)]
    suspect = np.isin(large, CODES) | (np.abs(large) >= HUGE)
    alone = np.isfinite(values).sum() == suspect.sum()
    signed = (values < 0).sum() > (large[suspect] < 0).sum()
    return [
        float(code)
        for code, count in zip(*np.unique(large[suspect], return_counts=True), strict=True)
        if abs(code) >= HUGE
        or (_could_be_code(code, count, name, alone, signed) and _stands_apart(code, count, values))
    ]


def _stands_apart(code: float, count: int, values: np.ndarray) -> bool:
    """Hardly any reading comes near it, or it is many times commoner than any that does."""
    near = values[values > code / 2 if code > 0 else values < code / 2]
    near = near[~np.isin(near, CODES) & (np.abs(near) < HUGE)]
    if len(near) <= count // 10:
        return True
    # A sensor that is stuck at the top of its range piles up readings at 99, 99.9 or 999.
    return not 0 < code <= 999 and count > 5 * max(2, np.unique(near, return_counts=True)[1].max())


def _could_be_code(code: float, count: int, name: str, alone: bool, signed: bool) -> bool:
    if code in (888, 990):
        return is_direction(name)
    if code in FAULTS and count < 2:
        return says(name, TEMPERATURE) and code != -127
    if -10 < code < 0:
        return count >= 3 and (code == -9.99 or never_negative(name) or not (alone or signed))
    if 0 < code < 100:
        # Once, it is as likely a storm or a smoggy hour.
        often = count >= 3 or code == 99.99 or says(name, TEMPERATURE, SPEED)
        return often and (count >= 24 or not alone) and not says(name, r"humid|\brh\b|湿度|濕度|cloud")
    if 0 < code < 1000 or 99_999 <= code < 100_000:
        return not (alone and says(name, PRESSURE))
    # Airports report ten kilometres or more as 9999.
    return not (code == 9999 and says(name, r"\bvis|能见度|能見度"))
