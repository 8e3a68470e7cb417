"""What Morrow asks Open-Meteo for, and what is known about each record."""

from dataclasses import dataclass
from datetime import date

from core.data.step import Step


@dataclass(frozen=True)
class Feed:
    service: str
    step: Step
    columns: dict[str, str]
    """Open-Meteo's variables, and our names for them."""
    start: date
    days_to_publish: int
    model: str | None
    credit: str
    nature: str

    def cost(self, first: date, last: date) -> float:
        """How many calls a request counts as."""
        return max(1, len(self.columns) / 10 * max(1, ((last - first).days + 1) / 14))


def _weather(step: Step, **columns: str) -> Feed:
    credit = "Weather data by Open-Meteo.com, CC BY 4.0."
    nature = "Weather is ERA5 reanalysis, not station readings, and ends about five days before today."
    # The default model changes in 2017, which would put a step into every long series.
    return Feed("archive", step, columns, date(1940, 1, 1), 8, "era5_seamless", credit, nature)


DAILY = _weather(
    Step(unit="day"),
    temperature_2m_max="max temperature",
    temperature_2m_min="min temperature",
    temperature_2m_mean="mean temperature",
    precipitation_sum="precipitation",
    wind_speed_10m_max="max wind speed",
    relative_humidity_2m_mean="humidity",
    pressure_msl_mean="pressure",
    cloud_cover_mean="cloud cover",
)
HOURLY = _weather(
    Step(unit="hour"),
    temperature_2m="temperature",
    relative_humidity_2m="humidity",
    dew_point_2m="dew point",
    precipitation="precipitation",
    pressure_msl="pressure",
    cloud_cover="cloud cover",
    wind_speed_10m="wind speed",
    wind_direction_10m="wind direction",
)
AIR = Feed(
    service="air-quality",
    step=Step(unit="hour"),
    columns={
        "pm2_5": "PM2.5",
        "pm10": "PM10",
        "carbon_monoxide": "CO",
        "nitrogen_dioxide": "NO2",
        "sulphur_dioxide": "SO2",
        "ozone": "O3",
    },
    start=date(2013, 1, 1),
    days_to_publish=2,
    model=None,
    credit="Air quality by the Copernicus Atmosphere Monitoring Service (CAMS) through Open-Meteo.com, CC BY 4.0.",
    nature="Air quality is CAMS model output, not station readings, from 2013 in Europe and August 2022 elsewhere.",
)
# The first feed is what the user came for, and sets the dataset's span.
FEEDS = {"daily": (DAILY,), "hourly": (HOURLY,), "air-quality": (AIR, HOURLY)}
