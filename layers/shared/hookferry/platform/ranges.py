"""Reads keys that are mostly absent. Each costs a read unit, and so does a whole empty range."""

import math
from collections.abc import Iterable
from functools import partial

from hookferry.platform import table
from hookferry.platform.grouping import chunks
from hookferry.platform.items import Item
from hookferry.platform.records import Key
from hookferry.platform.threads import side_by_side, threads_allowed

_FEWEST_KEYS = 3
"""A query for just two keys would take much CPU to save one read unit."""
_MOST_STRANGERS = 50
"""Rows in a range that were not asked for. Past that many, reading by key is cheaper."""


def get_items(keys: Iterable[Key], runs: Iterable[list[Key]]) -> dict[Key, Item]:
    """As `table.get_items`. Each run is some of the keys that lie close together in one partition.

    Only as many are read as ranges, the longest first, as can be read at once with all the rest.
    """
    by_key = dict.fromkeys(keys)
    ranges: list[list[Key]] = []
    for run in sorted(runs, key=len, reverse=True):
        batches = math.ceil((len(by_key) - len(run)) / table.KEYS_PER_READ)
        if len(run) < _FEWEST_KEYS or len(ranges) + 1 + batches > threads_allowed():
            break
        ranges.append(run)
        for key in run:
            del by_key[key]
    reads = [partial(table.get_items, some) for some in chunks(list(by_key), table.KEYS_PER_READ)]
    reads += [partial(_read_range, run) for run in ranges]
    found = side_by_side(lambda read: read(), reads)
    return {key: item for some in found for key, item in some.items()}


def _read_range(run: list[Key]) -> dict[Key, Item]:
    items, last_key = table.query(
        **table.between(run[0].pk, min(run).sk, max(run).sk),
        Limit=len(run) + _MOST_STRANGERS,
    )
    found = {Key.of(item): item for item in items}
    if last_key:
        found |= table.get_items(key for key in run if key > Key.of(last_key))
    return {key: found[key] for key in run if key in found}
