"""The real datasets that come with Morrow. `assets/samples/CREDITS.md` says how each was made."""

from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

from core.data.arrow import arrow_reader
from core.data.dataset import About, Dataset, Source
from core.data.step import Step
from core.errors import Refusal

FOLDER = Path(__file__).resolve().parents[2] / "assets" / "samples"

# A sample is described before it is loaded, by all that a dataset knows but its readings.
Sample = About

UCI = Source(
    kind="sample",
    label="UCI Machine Learning Repository",
    credit="Beijing PM2.5 by Song Chen, UCI Machine Learning Repository, CC BY 4.0",
    url="https://archive.ics.uci.edu/ml/datasets/Beijing+PM2.5+Data",
)
NOAA = Source(
    kind="sample",
    label="NOAA",
    credit="US National Oceanic and Atmospheric Administration, public domain",
    url="https://www.weather.gov/disclaimer",
)

SAMPLES: dict[str, Sample] = {
    "beijing-temperature": Sample(
        name="Beijing daily temperature",
        step=Step(unit="day"),
        source=UCI.model_copy(update={"credit": f"Derived from {UCI.credit}"}),
        units={"min": "°C", "max": "°C", "mean": "°C"},
    ),
    "beijing-pm25": Sample(
        name="Beijing hourly PM2.5",
        step=Step(unit="hour"),
        source=UCI,
        units={
            "PM2.5": "µg/m³",
            "temperature": "°C",
            "dew point": "°C",
            "pressure": "hPa",
            "cumulated wind speed": "m/s",
            "hours of rain": "h",
            "hours of snow": "h",
        },
        indicators=("wind NE", "wind NW", "wind SE", "wind calm"),
    ),
    "seattle-weather": Sample(
        name="Seattle daily weather",
        step=Step(unit="day"),
        source=NOAA,
        units={"max temperature": "°C", "min temperature": "°C", "precipitation": "mm", "wind speed": "m/s"},
    ),
}


@cache
def load_sample(key: str) -> Dataset:
    """Every caller gets the same object, so copy its table before changing it."""
    if key not in SAMPLES:
        raise Refusal(f"There is no sample named {key}. Choose one of {', '.join(SAMPLES)}.")
    about = SAMPLES[key]
    table = pq.ParquetFile(arrow_reader((FOLDER / f"{key}.parquet").read_bytes())).read().to_pandas()
    return Dataset(about, table.asfreq(about.step.freq))
