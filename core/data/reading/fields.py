"""From columns of text to columns of readings, with a count of everything that was changed."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from core.data.options import Decimal
from core.data.quantities import DIRECTION, says, unit_in
from core.data.reading.codes import missing_codes
from core.data.reading.keys import coded
from core.data.reading.log import UNREADABLE, Log
from core.data.reading.numbers import NOTHING, Numbers, read_numbers, split_pairs
from core.data.reading.shorthand import without_shorthand
from core.data.wording import counted, listed, shortened

Fields = dict[str, np.ndarray | ExtensionArray]

MAX_CATEGORIES = 8
# Sixteen points of the compass, calm and variable.
MAX_WINDS = 18
MAX_KEPT_CATEGORIES = 60


def _words_for_nothing(cells: pd.Series, numbers: Numbers) -> bool:
    """Among many different numbers, a word or two can only be the file's own way to say that there is none."""
    return cells[numbers.unreadable].nunique() <= 3 and len(np.unique(numbers.values)) > 10


@dataclass
class FieldReader:
    log: Log
    mark: Decimal
    units: dict[str, str] = field(default_factory=dict)
    _lost: dict[str, list[pd.Series]] = field(default_factory=dict)
    _codes: dict[float, Counter[str]] = field(default_factory=dict)

    def read(self, name: str, cells: pd.Series, unit: str = "") -> Fields:
        """The readings in a column: one array, two for high and low, categories for text, or nothing."""
        if pair := split_pairs(cells):
            return self._pair(name, pair, unit)
        numbers = self._numbers(cells, name)
        found, failed = np.isfinite(numbers.values).sum(), numbers.unreadable.sum()
        if found and (found >= failed or self.log.keeps(name) or _words_for_nothing(cells, numbers)):
            return self._accept(name, cells, numbers, unit)
        if found or numbers.marked.any():
            self.log.leave_out(name, UNREADABLE)
        elif not failed:
            self.log.leave_out(name, "Empty")
        else:
            return self._categories(name, cells)
        return {}

    def report(self) -> None:
        for topic, parts in self._lost.items():
            first = min(parts, key=lambda part: part.index[0])
            where = listed(f"{part.name} ({len(part):,})" for part in parts)
            example = f"first in row {first.index[0]:,}: {shortened(first.iloc[0], 30)}"
            self.log.note(
                topic, f"{counted(sum(map(len, parts)), 'cell')} taken as missing ({example}), in {where}", True
            )
        for code, columns in list(self._codes.items())[:20]:
            where = listed(f"{name} ({count:,})" for name, count in columns.items())
            self.log.note(
                "Missing codes", f"{code:.10g} taken as missing {counted(columns.total(), 'time')}, in {where}", True
            )
        if not any(entry.topic == "Missing codes" for entry in self.log.entries):
            self.log.note("Missing codes", "None")
        self.log.decided["missing_codes"] = tuple(sorted(self._codes))

    def _numbers(self, cells: pd.Series, name: str) -> Numbers:
        return read_numbers(cells, name, self.mark, insist=bool(self.log.options.decimal))

    def _accept(self, name: str, cells: pd.Series, numbers: Numbers, unit: str) -> Fields:
        for topic, lost in (("Marked invalid", numbers.marked), ("Unreadable cells", numbers.unreadable)):
            if lost.any():
                self._lost.setdefault(topic, []).append(cells[lost].rename(name))
        if numbers.zeros:
            count = counted(sum(numbers.zeros.values()), "cell")
            self.log.note("Numbers", f"{listed(numbers.zeros)} read as 0 in {count} of {name}", True)
        if numbers.bracketed:
            self.log.note("Numbers", f"Brackets read as minus in {counted(numbers.bracketed, 'cell')} of {name}", True)
        values, given = numbers.values, self.log.options.missing_codes
        for code in missing_codes(values, name) if given is None else given:
            if (found := values == code).any():
                self._codes.setdefault(code, Counter())[name] += int(found.sum())
                values = np.where(found, np.nan, values)
        if given != ():
            values = without_shorthand(values, cells, name, self.log)
        if unit := unit or unit_in(name) or numbers.unit:
            self.units[name] = unit
        return {name: values}

    def _pair(self, name: str, pair: tuple[pd.Series, pd.Series], unit: str) -> Fields:
        first, second = (self._numbers(half, name) for half in pair)
        above, below = (first.values > second.values).sum(), (first.values < second.values).sum()
        ends = ("high", "low") if above > 9 * below else ("low", "high") if below > 9 * above else ("first", "second")
        self.log.note("Numbers", f"{name} holds two readings a cell, now {name} {ends[0]} and {name} {ends[1]}")
        unit = unit or unit_in(name) or first.unit or second.unit
        return self._accept(f"{name} {ends[0]}", pair[0], first, unit) | self._accept(
            f"{name} {ends[1]}", pair[1], second, unit
        )

    def _categories(self, name: str, cells: pd.Series) -> Fields:
        codes, texts = coded(cells)
        most = MAX_KEPT_CATEGORIES if self.log.keeps(name) else MAX_WINDS if says(name, DIRECTION) else MAX_CATEGORIES
        known = [
            text for text in texts[: most + 10] if text.lower() in ("none", "无") or not re.fullmatch(NOTHING, text)
        ]
        places = pd.Index(known).get_indexer(pd.Index(texts))[codes]
        if len(known) > most:
            self.log.leave_out(name, "Text with many values")
        elif (places >= 0).mean() < 0.5 and not self.log.keeps(name):
            self.log.leave_out(name, "Occasional text")
        else:
            return {name: pd.Categorical.from_codes(places, pd.Index(known))}
        return {}
