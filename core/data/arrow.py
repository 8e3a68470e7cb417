"""Handing bytes to Arrow."""

import pyarrow as pa


def arrow_reader(content: bytes) -> pa.BufferReader:
    """Over a copy of Arrow's own: a thread of Arrow's that lets go of Python's bytes during exit aborts the process."""
    copy = pa.allocate_buffer(len(content))
    pa.FixedSizeBufferWriter(copy).write(content)
    return pa.BufferReader(copy)
