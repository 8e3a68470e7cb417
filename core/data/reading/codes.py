"""Numbers that stand for no reading."""

import numpy as np

from core.data.quantities import PRESSURE, TEMPERATURE, is_direction, says

NINES = [float("9" * whole + "." + "9" * decimals) for whole in range(2, 9) for decimals in range(4)]
OTHERS = [6999, 7999, 8888, 32744, 32766, 32767, 32768, 65535, 999_990, 999_998]
CODES = np.array([*NINES, *OTHERS, *(-each for each in (*NINES, *OTHERS, 200, 777, 888, 7777, 9990)), 888, 990])
# The fill values of gridded data, such as 1e20 and 9.97e36.
HUGE = 1e19


def missing_codes(values: np.ndarray, name: str) -> list[float]:
    """The usual codes that occur in a column and lie too far from its other values to be readings."""
    large = values[np.abs(values) >= 99]
    suspect = np.isin(large, CODES) | (np.abs(large) >= HUGE)
    others, alone = large[~suspect], np.isfinite(values).sum() == suspect.sum()
    codes = []
    for code, count in zip(*np.unique(large[suspect], return_counts=True), strict=True):
        rest = values[~np.isin(values, CODES)] if abs(code) < 200 else others
        neighbours = (rest / code > 0.5).sum()
        if abs(code) >= HUGE or (neighbours <= count // 10 and _could_be_code(code, count, name, alone)):
            codes.append(float(code))
    return codes


def _could_be_code(code: float, count: int, name: str, alone: bool) -> bool:
    if code in (888, 990):
        return is_direction(name)
    if 0 < code < 100:
        # Once, it is as likely a storm or a smoggy hour.
        return not alone and not says(name, r"humid|\brh\b|湿度|濕度|cloud") and (count >= 3 or says(name, TEMPERATURE))
    if 0 < code < 1000 or 99_999 <= code < 100_000:
        return not (alone and says(name, PRESSURE))
    # Airports report ten kilometres or more as 9999.
    return not (code == 9999 and says(name, r"\bvis|能见度|能見度"))
