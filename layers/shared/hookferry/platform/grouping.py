"""Divides items into groups: by a key, by their number or by their weight."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K")


def grouped(items: Iterable[T], key: Callable[[T], K]) -> defaultdict[K, list[T]]:
    """Both the groups and the items in each keep the order in which they came."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def chunks(items: list[T], size: int) -> list[list[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def portions(
    items: Iterable[T], size: int, weigh: Callable[[T], int] = lambda _: 0, enough: int = 1
) -> Iterator[list[T]]:
    """Like `chunks`, but it never reads ahead, and a portion also ends once it weighs `enough`."""
    portion, weight = [], 0
    for item in items:
        portion.append(item)
        weight += weigh(item)
        if len(portion) >= size or weight >= enough:
            yield portion
            portion, weight = [], 0
    if portion:
        yield portion
