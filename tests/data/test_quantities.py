import pytest

from core.data.quantities import is_direction, never_negative, same_unit, usual_target


@pytest.mark.parametrize(
    "name",
    ["WIND_DIREC", "WD_HR", "wd (deg)", "windDirection", "DDVEC", "WDF2", "风向", "VENTO, DIREÇÃO (gr)", "Wind (°)"],
)
def test_directions(name):
    assert is_direction(name)


@pytest.mark.parametrize(
    "name", ["wind_speed", "direct_radiation", "Dir of Max Gust (10s deg)", "wd=NW", "Wind chill (°)", "最高温度"]
)
def test_not_directions(name):
    assert not is_direction(name)


@pytest.mark.parametrize(
    "name",
    ["PM2.5", "pm2_5", "NOx(GT)", "O3", "RAINFALL", "PRCP", "Précipitations", "降水量", "WS_HR", "RH", "습도(%)"],
)
def test_never_negative(name):
    assert never_negative(name)


@pytest.mark.parametrize(
    "name",
    [
        *("min", "AMB_TEMP", "DEWP", "T (degC)", "snow temperature", "PM2.5 sensor temp", "Wind chill", "雪面温度"),
        *("rain gauge (℃)", "wind_u_component", "precipitation anomaly", "terrain", "humidex"),
    ],
)
def test_may_be_negative(name):
    assert not never_negative(name)


@pytest.mark.parametrize(
    ("names", "target"),
    [
        (["AMB_TEMP", "PM10", "PM2.5"], "PM2.5"),
        (["DEWP", "PRES", "TEMP"], "TEMP"),
        (["PRCP", "TMAX"], "TMAX"),
        (["湿度", "气温"], "气温"),
        (["wind", "o3"], "o3"),
        (["a", "b"], "a"),
    ],
)
def test_the_usual_target(names, target):
    assert usual_target(names) == target


def test_spellings_of_one_unit():
    assert all(same_unit(*pair) for pair in [("℃", "degC"), ("µg/m³", "ug/m3"), ("mbar", "hPa")])
    assert not any(same_unit(*pair) for pair in [("°C", "°F"), ("mg/m³", "µg/m³")])
