"""Keeps the ids that were made for a batch whose outcome is unknown.

A caller who tries again with the same objects then sends the same ids. Writing the ids into those
objects would do that too, but an object that is used again for later events would keep its id, and
they would all be taken for repeats.
"""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hookferry_client.ids import new_event_id
from hookferry_client.json_text import encode

_MOST_BYTES = 16 * 1024 * 1024
_BYTES_AROUND_AN_EVENT = 500


class MadeId(NamedTuple):
    id: str
    source: Mapping[str, Any]
    """The caller's own object. While it is held here, no other can have its identity."""
    content: bytes

    @property
    def size(self) -> int:
        return len(self.content) + _BYTES_AROUND_AN_EVENT


_lock = threading.Lock()
_kept: list[MadeId] = []


def give_ids(sources: Sequence[Mapping[str, Any]], copies: list[dict[str, Any]]) -> list[MadeId]:
    """Put an id into each copy that has none: the one kept for its source, or else a new one."""
    lacking = [
        (source, copy, encode(copy))
        for source, copy in zip(sources, copies, strict=True)
        if encode(copy.get("id")) == b"null"
    ]
    identities = {id(source) for source, _, _ in lacking}
    earlier: dict[tuple[int, bytes], list[str]] = defaultdict(list)
    made = []
    with _lock:
        for one in _kept:
            if id(one.source) in identities:
                earlier[id(one.source), one.content].append(one.id)
        for source, copy, content in lacking:
            ids = earlier[id(source), content]
            copy["id"] = ids.pop(0) if ids else new_event_id()
            made.append(MadeId(copy["id"], source, content))
        # Taken out while in use, so that another thread's call is not taken for a repeat.
        _drop(one.id for one in made)
    return made


def keep(made: Iterable[MadeId]) -> None:
    """For events whose outcome is unknown. The oldest give way, so an outage cannot fill memory."""
    with _lock:
        _kept.extend(made)
        excess = sum(one.size for one in _kept) - _MOST_BYTES
        while excess > 0:
            excess -= _kept.pop(0).size


def forget(events: Iterable[Mapping[str, Any]]) -> None:
    """For events whose outcome is now known, which may have come from an error's `events`."""
    with _lock:
        _drop(event["id"] for event in events if isinstance(event["id"], str))


def _drop(ids: Iterable[str]) -> None:
    unwanted = set(ids)
    _kept[:] = [one for one in _kept if one.id not in unwanted]
