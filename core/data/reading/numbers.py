"""Cells to numbers."""

import re
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.options import Decimal
from core.data.quantities import SPEED, TEMPERATURE, WATER, is_unit, never_negative, same_unit, says
from core.data.reading.grid import sample
from core.data.reading.log import Ambiguous, Log
from core.data.wording import listed

NOTHING = (
    r"(?i)|[-–—_=*/.?:x#]+|n/?a|n\.a\.?|-?nan|nat|null|none|nil|nd|n/d|n\.d\.|nr|mm?|missing|no ?data|<na>|\\n|"
    r"#n/a|s/d|无|無|缺测|缺測|欠測|暂无"
)
# Words for zero, by the quantity that they are said of.
ZEROS = {WATER: r"(?i)nr|t|tr|trace( of .*)?|no (rain|precipitation)|ip|微量", SPEED: r"(?i)calme?|静风|靜風"}
CELL = (
    r"^(?P<before>[(<>≤≥*~]?) ?(?P<sign>[-+]?) ?(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)"
    r"(?P<power>[eE][-+]?[0-9]{1,3})?(?P<after>[-)]?) ?(?P<suffix>(?:[^0-9.,:-][^0-9]{0,11}[23]?)?)$"
)
BELOW_ZERO = r"^(?:M|零下)([0-9])"
EITHER = r"[1-9][0-9]{0,2}[.,][0-9]{3}"
WRITTEN: dict[Decimal, str] = {
    "point": r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+)(?:\.[0-9]*)?",
    "comma": r"(?:[0-9]+|(?:0?|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,[0-9]+)?)",
}


@dataclass(frozen=True, eq=False)
class Numbers:
    values: np.ndarray
    unit: str = ""
    marked: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    """Where a number carries a mark that makes it invalid, as in `34#`."""
    unreadable: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    zeros: dict[str, int] = field(default_factory=dict)
    """How often each word for no rain, a trace or no wind was read as 0."""
    bracketed: int = 0


def decimal_mark(cells: pd.DataFrame, separator: str, log: Log) -> Decimal:
    """The file's mark, for such numbers as 1,234 in a column that gives no hint of its own."""
    if log.options.decimal:
        return log.options.decimal
    texts = [sample(column) for _, column in cells.items()]
    digits = _parts(pd.concat(texts).drop_duplicates())["digits"] if texts else pd.Series([], dtype="str")
    mark = _evident_mark(digits)
    doubtful = digits[digits.str.fullmatch(EITHER)]
    if not mark and separator not in (",", "") and len(doubtful):
        hundreds = any(each.str.fullmatch(EITHER).any() and each.str.fullmatch(r"\d{3}").any() for each in texts)
        # Beside 998, 1,013 is a thousand and 1.013 may well be. Without it, 1.013 is not and 1,013 may not be.
        if doubtful.str.contains(",").any() != hundreds:
            raise _which_mark(doubtful.iloc[0], "nothing in the file says which")
    if mark and len(doubtful):
        for column in texts:
            thousands = column.str.fullmatch(r"[1-9],\d{3}" if mark == "comma" else r"[1-9]\.\d{3}")
            below = column[column.str.fullmatch(r"[1-9]\d\d")]
            if thousands.any() and below.nunique() > 2 and len(below) + thousands.sum() > 0.9 * len(column):
                raise _which_mark(column[thousands].iloc[0], f"{column.name} disagrees with the other columns")
    if mark == "comma":
        log.note("Numbers", "Decimal commas")
    log.decided["decimal"] = mark or "point"
    return mark or "point"


def _which_mark(example: str, reason: str) -> Ambiguous:
    return Ambiguous(
        f"A number such as {example} can be read with a decimal point or a decimal comma, and {reason}. "
        "Choose the decimal mark.",
        "decimal",
        ("point", "comma"),
    )


def read_numbers(cells: pd.Series, name: str, mark: Decimal, insist: bool = False) -> Numbers:
    """`insist` holds every cell to the mark, where otherwise one that can be read only one way is read that way."""
    zeros = next((words for quantity, words in ZEROS.items() if says(name, quantity)), "")
    if (plain := _plain_numbers(cells, mark, zeros)) is not None:
        endless = np.isinf(plain)
        return Numbers(np.where(endless, np.nan, plain) if endless.any() else plain, unreadable=endless)
    codes, distinct = pd.factorize(cells)
    texts, counts = pd.Series(distinct), np.bincount(codes, minlength=len(distinct))
    parts = _parts(texts.str.replace(BELOW_ZERO, r"-\1", regex=True) if says(name, TEMPERATURE) else texts)
    size = _sizes(parts, mark if insist else _evident_mark(parts["digits"]) or mark, insist)

    minus = (parts["sign"] == "-") | (parts["after"] == "-")
    brackets = (parts["before"] == "(") & (parts["after"] == ")")
    # Some agencies put brackets round a doubtful reading, so they mean minus only where nothing else does.
    brackets &= not (minus.any() or never_negative(name))
    unit = _unit(parts["suffix"][size.notna()], counts[size.notna()])
    suffixes = [each for each in parts["suffix"].unique() if not each or (unit and same_unit(each, unit))]
    sound = parts["suffix"].isin(suffixes) & (brackets | ((parts["before"] == "") & (parts["after"] != ")")))
    values = size.mask(minus | brackets, -size).where(sound & np.isfinite(size))

    zero = texts.str.fullmatch(zeros) & texts.ne("")
    marked = size.notna() & ~sound
    unreadable = values.isna() & ~marked & ~zero & ~texts.str.fullmatch(NOTHING)
    return Numbers(
        values.mask(zero, 0.0).to_numpy()[codes] + 0.0,
        unit,
        marked.to_numpy()[codes],
        unreadable.to_numpy()[codes],
        dict(zip(texts[zero], counts[zero].tolist(), strict=True)),
        int(counts[brackets].sum()),
    )


def split_pairs(cells: pd.Series) -> tuple[pd.Series, pd.Series] | None:
    """The two halves of cells such as `5℃/-3℃`, if most are like that."""
    half = r"[-−+－]?\d+(?:[.,]\d+)? ?[^\d/~～]{0,3}?"
    texts = sample(cells)
    if not texts.str.contains("[/~～]").any() or texts.str.fullmatch(f"{half} ?[/~～] ?{half}").mean() <= 0.5:
        return None
    # A lone number could be either half.
    halves = cells.str.extract(r"^([^/~～]*?) ?[/~～] ?([^/~～]*)$")
    lone = cells.where(cells.str.fullmatch(NOTHING), "(" + cells + "?)")
    return halves[0].fillna(lone), halves[1].fillna("")


def without_flags(cells: pd.DataFrame, log: Log) -> pd.DataFrame:
    """In padded cells such as `+0012,1`, the comma sets off a flag and is no decimal mark."""
    texts = {str(name): sample(column) for name, column in cells.items()}
    flagged = [name for name in texts if len(texts[name]) and texts[name].str.fullmatch(r"[-+]?\d{4,},\w").all()]
    if not any(texts[name].str.match(r"[-+]00").any() for name in flagged):
        return cells
    log.note("Numbers", f"The flag after the comma was set aside, and dropped no reading, in {listed(flagged)}", True)
    return cells.assign(**{name: cells[name].str.replace(r",\w$", "", regex=True) for name in flagged})


def _plain_numbers(cells: pd.Series, mark: Decimal, zeros: str) -> np.ndarray | None:
    """The quick way, for a column with nothing but bare numbers and the likes of NA."""
    text = pa.chunked_array(cells)
    if mark == "comma":
        if pc.any(pc.match_substring(text, ".")).as_py():
            return None
        text = pc.replace_substring(text, ",", ".")
    if (values := _cast(text)) is not None:
        return values
    some = sample(cells)
    blanks = ["", *some[some.str.fullmatch(NOTHING) & ~some.str.fullmatch(zeros)].unique()]
    return _cast(pc.if_else(reduce(pc.or_, (pc.equal(text, each) for each in blanks)), None, text))


def _cast(text: pa.ChunkedArray) -> np.ndarray | None:
    try:
        return np.require(text.cast(pa.float64()).to_numpy(), requirements="W")
    except pa.ArrowInvalid:
        return None


def _parts(texts: pd.Series) -> pd.DataFrame:
    text = pc.utf8_normalize(pc.replace_substring(pa.array(texts), "º", "°"), "NFKC")
    found = pc.extract_regex(pc.replace_substring_regex(text, "[−–‐]", "-"), CELL)
    return pd.DataFrame(
        {name: pc.struct_field(found, name).fill_null("").to_pandas() for name in re.compile(CELL).groupindex}
    )


def _evident_mark(digits: pd.Series) -> Decimal | None:
    point, comma = (digits.str.fullmatch(pattern) for pattern in WRITTEN.values())
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    return None if points == commas else "point" if points > commas else "comma"


def _sizes(parts: pd.DataFrame, mark: Decimal, insist: bool) -> pd.Series:
    """The numbers without their signs."""
    digits = parts["digits"]
    sizes = pd.Series(np.nan, digits.index)
    for each in [mark] if insist else sorted(WRITTEN, key=lambda other: other != mark):
        fits = sizes.isna() & digits.ne("") & digits.str.fullmatch(WRITTEN[each])
        bare = digits[fits].str.replace("[,' ]" if each == "point" else "[.' ]", "", regex=True).str.replace(",", ".")
        sizes[fits] = (bare + parts["power"][fits]).astype(float)
    return sizes


def _unit(suffixes: pd.Series, counts: np.ndarray) -> str:
    """The commonest suffix that is a unit. A single letter is more often a mark, unless most cells have it."""
    shares = pd.Series(counts / max(counts.sum(), 1)).groupby(suffixes.to_numpy()).sum().sort_values(ascending=False)
    for suffix, share in zip(shares.index[:10], shares, strict=False):
        letter = len(suffix) == 1 and suffix.isalpha()
        if (is_unit(suffix) and (share > 0.5 or not letter)) or (
            share > 0.9 and len(suffix) > 1 and suffix[0].isalpha()
        ):
            return str(suffix)
    return ""
