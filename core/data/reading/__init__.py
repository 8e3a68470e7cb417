"""Files in, datasets out. `pipeline.py` lists the steps."""

from core.data.limits import MAX_BYTES
from core.data.reading.file import File
from core.data.reading.log import Ambiguous
from core.data.reading.pipeline import Reading, read_files

__all__ = ["MAX_BYTES", "Ambiguous", "File", "Reading", "read_files"]
