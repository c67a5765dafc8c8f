"""Records as they are kept in a column: MessagePack, deflated."""

from typing import TypeVar

import msgspec
from isal import isal_zlib  # zlib's format, at four times its speed

Record = TypeVar("Record")


def pack(record: object) -> bytes:
    return isal_zlib.compress(msgspec.msgpack.encode(record))


def unpack(packed: bytes, shape: type[Record]) -> Record:
    return msgspec.msgpack.decode(isal_zlib.decompress(packed), type=shape)
