"""Notes which counts a restore leaves too low: a backup lacks what was counted after it."""

from hookferry.insights import gaps, tallies
from hookferry.insights.gaps import Gap
from hookferry.insights.tallies import Tally
from hookferry.platform import clock, ids
from hookferry.platform.items import Item, readable
from hookferry.platform.records import Key
from hookferry.platform.threads import side_by_side
from hookferry.workspaces.workspace import Workspace


def note_for_mended(item: Item) -> None:
    """For a backup's row that is about to replace a damaged one."""
    key = Key.of(item)
    tally_key = tallies.key(generation := key.pk.partition("#")[2])
    if key == tally_key:
        gaps.note(_after(item, generation))
    elif key.pk == tally_key.pk:
        start = ids.time_of(key.sk.rpartition("#")[2])
        gaps.note(Gap(since=start, until=start + 1, generation=generation))


def bears_on_gaps(item: Item) -> bool:
    key = Key.of(item)
    return key == tallies.key(key.pk.partition("#")[2]) or bool(gaps.among([item]))


def note_for_returning(workspaces: list[Workspace], backup_rows: list[Item]) -> None:
    """They also bring the gaps that they had. It needs only the rows that bear on gaps."""
    by_key = {Key.of(item): item for item in backup_rows}
    generations = [workspace.generation for workspace in workspaces]
    found = [_after(by_key.get(tallies.key(one)), one) for one in generations]
    earlier = gaps.among(backup_rows) if workspaces else []
    side_by_side(
        gaps.note, found + [one for one in earlier if one.generation in (None, *generations)]
    )


def _after(tally_row: Item | None, generation: str) -> Gap:
    """What the tally lacks may have waited in the stream for a day."""
    tally = readable(tally_row, Tally) or Tally()
    return Gap(since=max(tally.through - clock.DAY, 0), generation=generation)
