"""The names of the columns that hold no readings, in the words of many agencies."""

import re

from core.data.quantities import plain, says

PARTS = {
    "year": r"(iso )?year|yr|yy|yyyy|y|ano|anno|annee|an|jahr|jaar|rok|年|年份|년|연도|год",
    "month": r"month|mnth|mon|mo|mm|m|mes|mois|monat|maand|mese|月|月份|월|месяц",
    "week": r"(iso |calendar )?week( ?(number|num|no|of ?year))?|wk|kw|(kalender)?woche|semana|semaine|周次|週次",
    "day": r"day|dy|dd|da|d|day of month|dia|jour|tag|dag|giorno|日|일|день",
    "day of year": r"doy|day of year|dayofyear|julian day|jday|yday",
    "clock": r"hour|hr|hh|h|hhmm|hh mm( ss)?|hrmn|time|time of day|hora|horario|heure|ora|uur|stunde|uhrzeit|zeit|tijd|"
    r"hour ending|时|時|小时|小時|时间|時間|时刻|時刻|时次|시|시간|시각|время|час",
    "minute": r"minute|min|mi|mn|mm|minuto|分|分钟|분",
    "second": r"second|sec|ss|秒",
}
ZONE_WORDS = r"\b(utc|gmt|lst|local|standard|time zone|obs|observation|start|[a-z]{1,2}[sd]t|cet|mez|24)\b"
TIME = (
    r"\b(date|time|datetime|timestamp|stamp|data|fecha|datum|zeit|zeitstempel|epoch|unix|period|dt|ds|utc)\b|"
    r"\b(yyyy|aaaa)|decimal year|日期|时间|時間|年月|日時|日付|일시|날짜|дата"
)
DATE = r"\b(date|datum|fecha|yymmdd|ddmmyy(yy)?|mmddyy(yy)?)\b|日期|日付|날짜|дата"
OTHER_TIME = r"updat|chang|creat|modif|publi|download|retriev|issue|insert|sunrise|sunset|\b(end|to|fin|ende)\b"
CALENDAR = (
    r"week|week ?day|day ?of ?week|dow|quarter|season|decimal date|星期|曜日|요일|utc offset.*|time ?zone|"
    r"(sample )?duration|interval|averaging (period|time)|yr|(hora|(hour|time) of) .*(max|min|gust|racha).*"
)
PERIOD = r"period|interval|slot|block|时段|コマ"
STATION = (
    r"\b(stations?|stn|site|city|location|estacion|estacao|stazione|ville|ciudad|cidade|stadt|poste|indicativo|"
    r"(stations?|site|sta)(id|name|namn|code|nummer)|stasjon|numer sta|wban|usaf|wmo|icao)\b|"
    r"站|城市|地点|地點|観測所|지점|측정소|станци|город"
)
PLACE = (
    r"^(name|navn|nom|nom usuel|nombre|place|town|country|state|county|province|provincia|region|district|area|uf|"
    r"poc|sensor|device|logger|serial|series|source|souid|"
    r"地区|省份?|区县|縣市|지역)( (name|code|id|no|number|index))?$|"
    r"\b(id|code|codigo)$|^id\b|编号|編號|代码"
)
BARE_LABEL = r"id|name|place|town"
COORDINATE = r"\b(lat|lon|lng|latitude?|longitude?|easting|northing)\b|^long$|经度|纬度|經度|緯度|위도|경도"
HEIGHT = r"^(station )?(elev|elevation|alt|alti|altitude?|height|depth|level)( m| ft| cm)?$|海拔"
FLAG = (
    r"flags?\b|\b(qc|qa|qn|qf|qualifier|attributes|validity|valid|validation|verification|status|provisional)\b|"
    r"(?<!air )\bqualit(y|e|at|aet)|k[vw]alite|completeness|. source$|"
    r"^ind( \d+)?$|^period over which|^report type|"
    r"品質情報|均質番号|現象なし|质量控制|质控|플래그|^days of accumulation|^eor$"
)
ROW_NUMBER = (
    r"|(s |sr |sl |serial )?no|nr|n|num|number|index|idx|id|row|row ?(id|number)|record|rec|entry id|instant|obs|seq|"
    r"x|column \d+|序号|序號|번호"
)
PARAMETER = (
    r"(parameter|param|variable|element|item|pollutant|species?|datatype|metric|measurand|component|indicator|"
    r"magnitud|polluant|contaminante|parametro|air pollutant|schadstoff)( ?name| id| code)?|"
    r"測項|测项|項目|项目|要素|指标|污染物|항목"
)
UNIT = r"((item|conc|value|reporting) ?)?units?( of ?measure(ment)?)?|unit name|unidad|unite|einheit|单位|單位|単位"
VALUE = r"(data )?values?|val|valor|valeur|valore|wert|messwert|waarde|reading|result|数值|數值|值|値|값"
MEASURE = rf"{VALUE}|(sample )?measurement|(raw )?conc(entration)?|arithmetic mean"
SKY = r"weather|condition|summary|icon|wind|primary|main|dominant|天气|天氣|天気|风|風|首要"
STATISTIC = r"\b(min|max|mean|median|avg|average|count|sum|std|variance)"


def is_named(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, plain(name)))


def is_part(name: str, part: str) -> bool:
    """Whether the name is that of a part of a time, such as `Hora (UTC)` or `年/Year`."""
    halves = name.split("/")
    if len(halves) == 2 and all(is_named(half, PARTS[part]) for half in halves):
        return True
    return is_named(name, PARTS[part]) or is_named(re.sub(ZONE_WORDS, "", plain(name)), PARTS[part])


def is_time_name(name: str) -> bool:
    spelt_out = len(name) > 1 or not name.isascii()
    return len(name) < 40 and (
        says(name, TIME) or (spelt_out and (is_part(name, "year") or is_named(name, "month|day")))
    )
