"""The base of every stored model.

Records are stored as arrays in field order, so a field is never moved or removed, and a new one
goes last, with a default.
"""

from typing import Any, Self

import msgspec


class Record(msgspec.Struct, frozen=True, array_like=True, kw_only=True):
    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return msgspec.structs.replace(self, **changes)


class Versioned(Record, frozen=True, kw_only=True):
    """A record that is written only over the revision that was read."""

    revision: str = ""
    """Random, and empty until the record is stored."""
