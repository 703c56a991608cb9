"""Time-ordered ids in UUIDv7's shape, held as 32 hex digits.

The bits are 48 of milliseconds, the version, 12 of a millisecond's fraction, the variant, a 30-bit
tag and 32 random ones. An attempt's tag names its webhook, so the id alone finds the row.
"""

import re
import secrets
import time

SHARDS = 4
"""Partitions per log and per index key. Part of the stored format."""

HIGHEST = "f" * 32

_TAG_BITS = 30
_SPELLED = re.compile(r"(?:[a-z]+_)?([0-9a-f]{32})")


def new_tag() -> int:
    return secrets.randbits(_TAG_BITS)


def new_id(tag: int | None = None) -> str:
    millis, nanos = divmod(time.time_ns(), 1_000_000)
    fraction = nanos * 4096 // 1_000_000
    tag = new_tag() if tag is None else tag
    bits = millis << 80 | 7 << 76 | fraction << 64 | 2 << 62 | tag << 32 | secrets.randbits(32)
    return f"{bits:032x}"


def tag_of(id_: str) -> int:
    return int(id_[16:24], 16) & ((1 << _TAG_BITS) - 1)


def time_of(id_: str) -> int:
    return int(id_[:12], 16)


def shard_of(id_: str) -> int:
    return int(id_[-1], 16) % SHARDS


def first_at(moment: int) -> str:
    """The lowest id that can be made at `moment`."""
    return f"{max(moment, 0):012x}".ljust(32, "0")


def spell(id_: str, prefix: str) -> str:
    """The id as a receiver sees it: behind a prefix such as `dlv_`, or else as a UUID."""
    if prefix:
        return prefix + id_
    return f"{id_[:8]}-{id_[8:12]}-{id_[12:16]}-{id_[16:20]}-{id_[20:]}"


def parse(spelled: str) -> str | None:
    """Undo `spell` for any format, forgiving the case and spaces of a pasted id."""
    match = _SPELLED.fullmatch(spelled.strip().lower().replace("-", ""))
    return match[1] if match else None
