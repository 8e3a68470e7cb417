"""What a column's name says about the quantity that it holds, in the words of many agencies."""

import re
import unicodedata
from functools import lru_cache

# Each pattern is searched for in `plain(name)`. Short codes must be whole words; the rest may be parts of one.
TEMPERATURE = (
    r"temp(?!o\b|s\b)|dew ?p|taupunkt|orvalho|rocio|rosee|wind ?chill|heat index|feels|bulb|温|溫|露点|露點|기온|온도|"
    r"температ|°[cf]\b|\bdeg(rees?)? ?[cf]\b|celsius|fahrenheit|"
    r"\b(t|ta|tt|td|tg|tn|tx|tm|t ?(min|max|avg|mean|med|air|obs|dew|pot)|t2m|[tw]mp[cf]?|atmp|dwp[cft]|t[mnxg]k)\b|"
    r"\bair ?t[cf]?\b"
)
PARTICLES = r"\bpm ?(2 ?5|10|1)(?!\d)|\bmp ?(2 ?5|10)\b|particul|颗粒|懸浮微粒|미세먼지|feinstaub"
POLLUTANT = (
    rf"{PARTICLES}|\b(no2|nox|noy|so2|o3|co|co2|nh3|ch4|thc|nmhc|c6h6|h2s|t?voc|tsp|aqi|bc)\b|ozon|oxide|benzene|"
    r"(?<!site )(?<!station )(?<!stn )(?<!serial )\bno\b|"
    r"toluene|xylene|ammonia|methane|concentra|pollut|臭氧|氧化|浓度|濃度|质量指数|오존|[μu]g m3|\bpp[mb]\b"
)
WATER = (
    r"\brain|rainfall|precip|snow|pluie|lluvia|chuva|pioggia|niederschlag|neerslag|schnee|neige|nieve|"
    r"雨|降水|雪|강수|적설|осадк|\b(prcp|prec|p0\di|ppt|rrr?|rr1|rsk|snwd)\b|prectot|^pre( time| \d|$)"
)
WIND = r"wind|\bvent[o]?\b|viento|风|風|풍|ветр|gust"
SPEED = (
    r"speed|gust|veloc|vitesse|geschwindigkeit|rajada|racha|rafale|风速|風速|风力|풍속|скорость|"
    r"\b(ws|wv|wspd|wspm|wdsp|awnd|gst|iws|ff|fg|fx|fm|wsf\w|ws\d+m|velmedia)\b"
)
SUNSHINE = r"sunshine|sonnenschein|zonneschijn|insola|日照|일조|\b(sdk|sq|tsun|sun)\b"
OTHER_AMOUNT = (
    rf"{SUNSHINE}|humid(?!ex)|humed|\bumid|feuchte|湿度|濕度|습도|влажн|visib|能见度|能見度|cloud|雲量|云量|"
    r"deg(ree)? days|\b(rhx?|rh2m|rhum|relh|upm|uv)\b"
)
PRESSURE = r"press|presion|druck|baro|气压|氣壓|気圧|기압|давлен|\b(p|pres|slp|stp|mslp?|qnh|hpa|mbar|mb)\b"
DIRECTION = (
    r"direction|direc(ao|cao|cion)|direzione|richtung|richting|bearing|风向|風向|풍향|направлен|wind ?(dir|deg)|"
    r"\b(wd|wdir|dir|direc|dd|ddd|ddvec|drct|wdf\w|wd\d+m)\b"
)
NOT_DEGREES = r"\b10s\b|tens of|方位|\b(sin|cos|std|sd|sigma|rad|radians|solar|radiation)\b"
SIGNED = r"anomal|change|diff|delta|bias|error|trend|tendenc|flux|depart|component|\b(log|u|v|w|sin|cos|net|z)\b"

UNIT = (
    r"°[cfk]?|deg(rees?)?\.? ?([cfkt]|celsius|fahrenheit|true)?|celsius|fahrenheit|[cfk]|%( ?rh)?|percent|度|级|"
    r"(0\.1 ?)?[mck]?m|in|inch(es)?|ft|mi|[hk]?pa|mb|mbar|bar|(in|mm) ?hg|mph|kph|kmh|kts?|knots?|pp[mbt]v?|"
    r"(milli|centi)?met(re|er)s?|s|h|hours?|days?|[km]?wh?|m?v|lux|oktas?|時間|毫米|"
    r"[μumnk]?[a-z]{1,3} ?/ ?[a-z]{1,3}(\^|\*\*)?[23]?(/[a-z])?|m3/\w+"
)
SPELLINGS = {
    "c": r"°c|deg(rees?)?\.?c(elsius)?|celsius",
    "f": r"°f|deg(rees?)?\.?f(ahrenheit)?|fahrenheit",
    "°": r"deg(rees?)?|度",
    "hpa": r"mb|mbar",
    "km/h": r"kph|kmh",
    "μg/m3": r"[uμ]g/m(\^|\*\*)?3",
    "%": r"percent|%rh",
}


@lru_cache(maxsize=20_000)
def plain(name: str) -> str:
    """Lower-case words without accents or punctuation: `Précip_Total(mm)` is `precip total mm`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name[:200]).replace("º", "°")
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return " ".join(re.findall(r"°?[^\W_]+|°", unicodedata.normalize("NFC", bare).casefold()))


def says(name: str, *patterns: str) -> bool:
    return any(re.search(pattern, plain(name)) for pattern in patterns)


def is_direction(name: str) -> bool:
    """A compass direction in degrees."""
    if "=" in name or says(name, NOT_DEGREES, TEMPERATURE, r"\b(m s|km h|mph|knots)\b"):
        return False
    return says(name, DIRECTION) or (says(name, WIND) and says(name, r"°$|\bdeg(rees)?$"))


def never_negative(name: str) -> bool:
    """A concentration, an amount or a speed: its forecasts get a floor of 0."""
    return says(name, POLLUTANT, WATER, SPEED, OTHER_AMOUNT) and not says(name, TEMPERATURE, SIGNED)


def is_quantity(name: str) -> bool:
    return says(name, TEMPERATURE, POLLUTANT, WATER, WIND, SPEED, OTHER_AMOUNT, PRESSURE, DIRECTION)


def usual_target(names: list[str]) -> str:
    """The column that an analyst most likely came to forecast."""
    of_the_air = [name for name in names if not says(name, r"dew|\btd\b|露|orvalho|soil|地温|apparent|feels|chill")]
    for pattern in (
        r"\b(pm|mp) ?2 ?5|초미세|細懸浮|细颗粒",
        rf"{TEMPERATURE}|^(min|max|mean)$",
        PARTICLES,
        r"\baqi\b",
        POLLUTANT,
    ):
        for name in of_the_air:
            if says(name, pattern):
                return name
    return min(names, key=is_direction)


def is_unit(text: str) -> bool:
    return bool(re.fullmatch(UNIT, _folded(text)))


def unit_in(name: str) -> str:
    """The unit in brackets at the end of a name, if there is one."""
    found = re.search(r"[(\[（]([^()\[\]（]{1,20})[)\]）](?: high| low)?$", name)
    return found[1].strip() if found and is_unit(found[1]) else ""


def same_unit(one: str, other: str) -> bool:
    pair = {_spelling(one), _spelling(other)}
    return len(pair) == 1 or pair in ({"°", "c"}, {"°", "f"})


def _spelling(unit: str) -> str:
    text = _folded(unit).replace(" ", "")
    return next((usual for usual, others in SPELLINGS.items() if re.fullmatch(others, text)), text)


def _folded(unit: str) -> str:
    return unicodedata.normalize("NFKC", unit.replace("º", "°")).casefold().strip().replace("° ", "°")
