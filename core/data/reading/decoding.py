"""Bytes to text."""

import codecs
import io
from itertools import filterfalse, islice

import chardet

from core.data.options import ENCODINGS
from core.data.reading.log import Log
from core.data.wording import counted
from core.errors import Refusal

LIKELY = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030", "big5", "cp932", "cp949", "cp1252", "cp1251"]


def decode(content: bytes, log: Log) -> str:
    encoding = log.options.encoding or _guess(content)
    try:
        text = content.decode(encoding, errors="replace").removeprefix("\ufeff")
    except (LookupError, ValueError) as error:
        raise Refusal(f"There is no encoding named {encoding}. Try one of {', '.join(ENCODINGS)}.") from error
    name = log.decided["encoding"] = codecs.lookup(encoding).name.removesuffix("-sig")
    guessed = not log.options.encoding and not name.startswith("utf")
    log.note("Encoding", name + ", a guess: change it if names look wrong" * guessed, guessed)
    if lost := text.count("\ufffd"):
        log.note("Encoding", f"{counted(lost, 'character')} could not be read as {name}", notable=True)
    return text


def _guess(content: bytes) -> str:
    # Thousands of plain rows would drown a short header, so only the first lines that tell anything are judged.
    blocks = filterfalse(bytes.isascii, io.BytesIO(b"" if content.isascii() else content))
    lines = (line[:4000] for block in blocks for line in block.splitlines(keepends=True) if not line.isascii())
    return str(chardet.detect(b"".join(islice(lines, 3)), include_encodings=LIKELY)["encoding"])
