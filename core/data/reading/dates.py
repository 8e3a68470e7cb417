"""The ways that a date and a time of day are written."""

import re
from contextlib import suppress
from datetime import date
from enum import IntEnum

from core.data.quantities import plain

# English, French, German, Spanish, Portuguese, Italian and Dutch.
MONTHS = (
    r"jan(uary|vier|v|uar|uari|eiro)?|ene(ro)?|gen(naio)?",
    r"feb(ruary|ruar|ruari|rero|braio)?|fev(rier|r|ereiro)?",
    r"mar(ch|s|z|zo|co)?|mrz|maart|mrt",
    r"apr(il|ile)?|avr(il)?|abr(il)?",
    r"ma(y|i|yo|io)|mag(gio)?|mei",
    r"jun(e|i|io|ho)?|juin|giu(gno)?",
    r"jul(y|i|io|ho)?|juil(let)?|lug(lio)?",
    r"aug(ust|ustus)?|aout?|ago(sto)?",
    r"sep(t|tember|tembre|tiembre)?|set(embro|tembre)?",
    r"oct(ober|obre|ubre)?|okt(ober)?|out(ubro)?|ott(obre)?",
    r"nov(ember|embre|iembre|embro)?",
    r"dec(ember|embre)?|dez(ember|embro)?|dic(iembre|embre)?",
)
WORD = r"[^\d\s,./:;|()-]"
DAYS = (
    r"(?:1[89]|2[01])\d{6}",
    r"\d{1,4} ?[-/.年년 ] ?\d\d? ?[-/.月월 ] ?\d{1,4}",
    rf"\d{{1,4}}(?:st|nd|rd|th|\.)?[-/ ]?(?:de )?{WORD}{{3,10}}\.?[-/, ]*(?:de )?\d{{1,4}}",
    rf"{WORD}{{3,10}}\.?[-/ ]\d\d?(?:st|nd|rd|th)?[-/, ]+\d{{2,4}}",
)
STAMP = rf"^(?:{WORD}+\.?,? |民國|民国)??(?P<date>{'|'.join(DAYS)})(?P<clock>.*)$"
# Rarer ways to write a time, each with how to rewrite it in a usual way. A range stands for its start.
REWRITES = {
    r"^(\d{6,14})\.0+$": r"\1",
    r"^(\d\d):(\d\d):(\d{4})$": r"\1/\2/\3",
    r"^((?:18|19|20)\d\d)(\d\d)$": r"\1-\2",
    r"^(\d[\d./-]{7,9}(?:[ T][\d:]{4,8})?) (?:-|–|~|to) \d[\d./-]{7,9}(?:[ T][\d:]{4,8})?$": r"\1",
    r"^(.*\d:\d\d) ?(?:[–—~]|to) ?\d\d?:[\d:]{2,5}$": r"\1",
    r"^(\d\d?:[\d:]{2,5}(?: ?[AaPp][Mm])?),? (\d{1,4}[./-]\d\d?[./-]\d{1,4})$": r"\2 \1",
    r"^\w{3} (\w{3}) +(\d\d?) ([\d:]{8}(?: [A-Z]{3,4})?) (\d{4})$": r"\1 \2 \4 \3",
    r"^(.* GMT[-+]\d{4}) \(.*\)$": r"\1",
}
WEEKDAY = re.compile(
    r"^ ?[日일.]|(星期|周|週|礼拜)[一二三四五六日天]|\([月火水木金土日월화수목금토일]\)|\w[曜요][日일]|"
    r"\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?\)?|\bat\b|\[[\w/]+\]|'",
    re.I,
)
CLOCK = re.compile(
    r"[T\s,_:-]*(?P<before>上午|下午|午前|午後|오전|오후)? ?"
    r"(?:(?P<hour>\d\d?)(?:(?:(?:[:.hH时時点시] ?)?(?P<minute>\d\d)|:(?P<short>\d)(?!\d))"
    r"(?:[:.分분]? ?(?P<second>(?:\d\d|(?<=:)\d)(?:[.,]\d+)?))?)?[hH时時点시分분秒]?)?"
    r" ?(?P<after>(?i:[ap]\.? ?m\.?)|[ap]$)? ?(?:Uhr|hrs?)? ?"
    r"\(?(?P<zone>Z|z|(?:UTC|GMT)? ?[-+] ?\d\d?(?::?\d\d)?|[A-Z]{3,4})?\)?(?: [A-Z]{3,4})?"
)
TAIWAN_YEAR_ZERO = 1911


class Form(IntEnum):
    NONE = 0
    DAY = 1
    """Year, month and day, known to be in that order."""
    OPEN = 2
    """Three numbers, whose order only the whole column can tell."""
    MONTH = 3


def month_named(word: str) -> int:
    return next((number for number, names in enumerate(MONTHS, 1) if re.fullmatch(names, plain(word))), 0)


def date_parts(text: str) -> tuple[Form, int, int, int]:
    digits = re.findall(r"[0-9]+", text) if len(text) < 40 else []
    lengths, numbers = [len(each) for each in digits], [int(each) for each in digits]
    words = re.findall(r"[^\W\d]{3,}", re.sub(r"(?<=\d)(st|nd|rd|th)", "", text)) if digits else []
    if words:
        month = month_named(words[0]) if len(words) == 1 else 0
        if month and len(digits) == 2:
            year, day = numbers if lengths[0] == 4 else numbers[::-1]
            return Form.DAY, year, month, day
        if month and (lengths == [4] or (lengths == [2] and text[-1].isdigit())):
            return Form.MONTH, numbers[0], month, 1
    elif re.fullmatch(r"[12]\d{3}[- ]?W\d\d?(-[1-7])?", text):
        with suppress(ValueError):
            found = date.fromisocalendar(*[*numbers, 1][:3])
            return Form.DAY, found.year, found.month, found.day
    elif lengths == [8] and text.isdigit():
        return Form.DAY, numbers[0] // 10_000, numbers[0] // 100 % 100, numbers[0] % 100
    elif len(digits) == 3 and re.fullmatch(DAYS[1], text):
        if lengths[0] > 2 or "年" in text:
            return Form.DAY, numbers[0] + TAIWAN_YEAR_ZERO * (lengths[0] == 3), numbers[1], numbers[2]
        if lengths[2] in (2, 4):
            return Form.OPEN, numbers[0], numbers[1], numbers[2]
    elif re.fullmatch(r"(1[6-9]|2[01])\d\d ?([-/M年년] ?\d\d?[月월]?|\.\d\d)", text):
        return Form.MONTH, numbers[0], numbers[1], 1
    elif re.fullmatch(r"\d\d?[-/.](1[6-9]|2[01])\d\d", text):
        return Form.MONTH, numbers[1], numbers[0], 1
    elif re.fullmatch(r"\d{4}[- ]?Q[1-4]", text):
        return Form.MONTH, numbers[0], 3 * numbers[1] - 2, 1
    return Form.NONE, 0, 0, 0


def read_clock(text: str) -> tuple[int, str] | None:
    """Seconds since midnight, and the zone as written. Nothing at all is midnight."""
    found = CLOCK.fullmatch(" ".join(WEEKDAY.sub("", text).split())) if len(text) < 60 else None
    if not found:
        return None
    hour, minute = int(found["hour"] or 0), int(found["minute"] or found["short"] or 0)
    second = float((found["second"] or "0").replace(",", "."))
    if (half := found["before"] or found["after"]) and hour <= 12:
        hour = hour % 12 + 12 * (half[0] in "pP" or half in ("下午", "午後", "오후"))
    seconds = round(hour * 3600 + minute * 60 + second)
    return (seconds, (found["zone"] or "").upper()) if minute < 60 and second < 61 and seconds <= 86_400 else None
