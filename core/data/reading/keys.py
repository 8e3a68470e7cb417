"""What tells apart the rows of one time: the station, and the parameter that was measured."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.limits import MAX_SERIES
from core.data.quantities import is_quantity, says
from core.data.reading import names
from core.data.reading.grid import filled_down, sample
from core.data.reading.kinds import is_text
from core.data.reading.log import Log
from core.data.wording import listed
from core.errors import Refusal


@dataclass(frozen=True, eq=False)
class Stations:
    codes: np.ndarray
    """Each row's place in `labels`."""
    labels: list[dict[str, str]]
    """Each station's value in every column that identifies it."""


def find_parameter(cells: pd.DataFrame, seconds: np.ndarray) -> str | None:
    """The column that says what each row measures."""
    if _quantities_across(cells):
        return None
    found = []
    for name in cells.columns:
        texts = sample(cells[name]).drop_duplicates()
        wordy = is_text(texts)
        by_values = wordy and len(texts) > 1 and texts.head(50).map(is_quantity).mean() >= 0.5
        if names.is_named(name, names.UNIT):
            continue
        # Words for the weather look like parameters too, but they do not come several to a time.
        if (len(texts) and names.is_named(name, names.PARAMETER)) or (
            by_values and _comes_in_turn(cells[name], seconds)
        ):
            found.append((not wordy, name))
    return min(found, key=lambda each: each[0])[1] if found else None


def _quantities_across(cells: pd.DataFrame) -> bool:
    """Where the quantities have columns of their own, a column of their names only says which was the worst."""
    if any(names.is_named(name, names.MEASURE) for name in cells.columns):
        return False
    own = [name for name in cells.columns if is_quantity(name) and not says(name, "pollut|concentra")]
    return len(own) >= max(3, cells.shape[1] / 5)


def _comes_in_turn(cells: pd.Series, seconds: np.ndarray) -> bool:
    codes, texts = coded(cells)
    return _groups(seconds, codes) >= max(1.2, 0.4 * len(texts)) * _groups(seconds) and not says(
        str(cells.name), names.SKY
    )


def find_stations(cells: pd.DataFrame, moments: np.ndarray, log: Log) -> Stations:
    """`moments` are equal for rows of the same time and parameter."""
    times = _groups(moments)
    repeat = 1 - times / len(cells)
    # Rows of several stations give each a few rows at least, unless the file is of a single time.
    share = 1 if times == 1 else 0.5
    named = [name for name in cells.columns if _names_a_place(name, cells[name], share * (repeat > 0.1))]
    columns = {name: coded(_unmerged(cells[name])) for name in named}
    keys = _separating(columns, moments, share) if repeat else []
    # In the plural, a column lists the stations that one series was blended from.
    sure = [name for name in named if says(name, names.STATION) and not names.is_named(name, "stations")]
    bare = [] if sure else [name for name in named if _stands_for_station(name, columns[name][0])]
    sure += bare[:1]
    if not keys:
        # Stations whose periods do not overlap are still not one series.
        keys = sure[:1] if all(1 < len(columns[name][1]) <= len(cells) / 3 for name in sure) else []
    if repeat and (other := _unnamed_key(cells.drop(columns=named), moments, [columns[name][0] for name in keys])):
        columns[other] = coded(cells[other])
        keys.append(other)

    codes = combined(np.zeros(len(cells), int), *(columns[name][0] for name in keys))
    first = np.unique(codes, return_index=True)[1] if keys else np.zeros(1, int)
    if len(first) > MAX_SERIES:
        raise Refusal(f"It holds {len(first):,} stations, and Morrow reads up to {MAX_SERIES:,}. Export fewer.")
    if keys:
        guessed = not set(keys) <= set(named) or (not repeat and bool(bare))
        log.note("Stations", f"{len(first):,} series, told apart by {listed(keys)}", guessed)
    else:
        _note_changes(columns, log)
    identifying = [
        name
        for name, (own, texts) in columns.items()
        if name in keys
        or (
            _groups(codes, own) == len(first)
            and not says(name, names.COORDINATE, names.HEIGHT)
            and (len(texts) > 1 or says(name, names.STATION) or name in bare)
        )
    ]
    return Stations(codes, [{name: columns[name][1][columns[name][0][row]] for name in identifying} for row in first])


def _stands_for_station(name: str, codes: np.ndarray) -> bool:
    """A bare ID or name, in a few long blocks. In many short ones, it numbers days or batches."""
    blocks = np.count_nonzero(np.diff(codes)) + 1
    return names.is_named(name, names.BARE_LABEL) and blocks == codes.max() + 1 <= min(
        len(codes) / 3, len(codes) ** 0.5
    )


def _note_changes(columns: dict[str, tuple[np.ndarray, list[str]]], log: Log) -> None:
    """A new sensor or position may be the same station or another, which only the user knows."""
    for name, (codes, texts) in columns.items():
        filled = [text for text in texts if text]
        if len(filled) > 1 and np.count_nonzero(np.diff(codes)) < min(2 * len(texts), len(codes) / 3):
            log.note("Stations", f"Read as one series, though {name} changes: {listed(filled, 4)}", True)
            return


def _names_a_place(name: str, cells: pd.Series, share: float) -> bool:
    """`share` is the most that the numbers of interleaved stations can be of the rows."""
    position = says(name, names.COORDINATE, names.HEIGHT)
    label = says(name, names.STATION) or (says(name, names.PLACE) and not says(name, names.SKY, "method|parameter"))
    if not (position or label) or says(name, names.FLAG) or (texts := sample(cells)).empty:
        return False
    if is_text(texts):
        return True
    # `Station A` may head that station's readings. A station's number comes in blocks, or several to a time.
    filled = cells[cells != ""]
    in_blocks = filled.ne(filled.shift()).sum() == filled.nunique() <= max(1, len(cells) / 3)
    whole = position or not texts.str.fullmatch(r"-?\d+[.,]\d*[1-9]\d*").any()
    return whole and not is_quantity(name) and (in_blocks or position or texts.nunique() <= share * len(texts))


def _separating(columns: dict[str, tuple[np.ndarray, list[str]]], moments: np.ndarray, share: float) -> list[str]:
    """As few of the columns as separate the rows as well as all of them do."""
    keys: list[str] = []
    usable = {name: codes for name, (codes, texts) in columns.items() if 1 < len(texts) <= share * len(codes)}
    while usable:
        gains = {name: _groups(moments, codes) - _groups(moments) for name, codes in usable.items()}
        best = max(gains, key=lambda name: (gains[name], -len(columns[name][1])))
        if not gains[best] or (not says(best, names.STATION) and gains[best] < len(moments) / 100):
            break
        keys.append(best)
        moments = combined(moments, usable.pop(best))
    return keys


def _unnamed_key(cells: pd.DataFrame, moments: np.ndarray, keys: list[np.ndarray]) -> str | None:
    """A column of any name with about as many values as there are rows to a time, which leaves no time repeated."""
    moments = combined(moments, *keys)
    if _groups(moments) > 0.9 * len(cells):
        return None
    columns = {str(name): pd.factorize(column)[0] for name, column in cells.items()}
    distinct, most = _groups(moments, *columns.values()), np.bincount(moments).max()
    fits = [
        name
        for name, codes in columns.items()
        if codes.max() < min(2 * most, len(cells) / 2)
        and not is_quantity(name)
        and not (len(name) > 1 and any(names.is_part(name, part) for part in names.PARTS))
        and not names.is_named(name, names.CALENDAR)
        and not sample(cells[name]).str.fullmatch(r"-?\d*[.,]\d+").any()
        and _groups(moments, codes) >= max(0.98 * distinct, 1.1 * _groups(moments))
        and (is_text(sample(cells[name])) or len(columns) > 1)
    ]
    wordy = [name for name in fits if is_text(sample(cells[name]))]
    return next(iter(wordy or fits), None)


def _unmerged(cells: pd.Series) -> pd.Series:
    """A merged cell names its station only in the first row."""
    blank = cells == ""
    return filled_down(cells) if blank.mean() > 0.5 and not blank.iloc[0] else cells


def coded(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """A code for each cell and the text of each code, with `Beijing` and `BEIJING.` as one."""
    codes, texts = pd.factorize(cells)
    spellings = pd.Series(texts)
    same = pd.factorize(spellings.str.normalize("NFKC").str.casefold().str.replace(r"\.0*$", "", regex=True))[0]
    commonest = pd.Series(np.bincount(codes)).groupby(same).idxmax()
    return same[codes], spellings.iloc[commonest.to_numpy()].tolist()


def combined(first: np.ndarray, *others: np.ndarray) -> np.ndarray:
    """One code for each combination, numbered in order of appearance."""
    # Hashing a million times takes longer than seeing that they are in order.
    codes = np.arange(len(first)) if (first[1:] > first[:-1]).all() else pd.factorize(first)[0]
    for other in others:
        if other.any():
            codes = pd.factorize(codes * (other.max() + 1) + other)[0]
    return codes


def _groups(*columns: np.ndarray) -> int:
    return int(combined(*columns).max()) + 1
