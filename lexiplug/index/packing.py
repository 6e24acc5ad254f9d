"""Values as MessagePack, which keeps every string, float and integer exactly."""

from collections.abc import Iterable
from typing import Any

import msgpack

_BIG_INTEGER = 1


def _extend(value: int) -> msgpack.ExtType:
    return msgpack.ExtType(_BIG_INTEGER, value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True))


def _restore(code: int, data: bytes) -> int:
    return int.from_bytes(data, "little", signed=True)


def packer() -> msgpack.Packer:
    return msgpack.Packer(default=_extend, unicode_errors="surrogatepass", buf_size=256)


def pack(value: object) -> bytes:
    packed: bytes = packer().pack(value)
    return packed


def pack_each(values: Iterable[object]) -> list[bytes]:
    return list(map(packer().pack, values))


def unpack(data: bytes | memoryview) -> Any:
    return msgpack.unpackb(data, ext_hook=_restore, unicode_errors="surrogatepass")
