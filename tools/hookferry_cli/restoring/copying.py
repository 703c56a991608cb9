"""Copies a backup's rows and objects into the stack, which goes on running meanwhile."""

import zlib
from collections import Counter
from itertools import compress

import msgspec

from hookferry.access import credential_rows, kept_answers
from hookferry.access.actors import Actor
from hookferry.audit import entries as audit
from hookferry.events import event_rows
from hookferry.events.event import Event
from hookferry.events.payload_store import ObjectName
from hookferry.platform import blobs, counters, items, table
from hookferry.platform.items import Item
from hookferry.platform.records import Key, WorkspaceRef
from hookferry.platform.threads import side_by_side
from hookferry.platform.unit_of_work import ConflictError, commit
from hookferry.webhooks import roster_revision, webhook_rows
from hookferry.workspaces import former, workspace_rows
from hookferry.workspaces.workspace import Workspace
from hookferry_cli.restoring import lost_counts
from hookferry_cli.restoring.backup import Backup
from hookferry_cli.restoring.plan import RestorePlan, unfinished_key
from hookferry_cli.shared.terminal import CommandError

_OPERATOR = Actor("operator", frozenset({"operator"}))
_NEVER_COPIED = (credential_rows.SESSIONS, kept_answers.PREFIX, counters.PREFIX, former.PREFIX)
"""Sessions, which may have been revoked, kept answers, counters and the note of a deletion."""


class Copier:
    def __init__(self, backup: Backup, plan: RestorePlan) -> None:
        self._backup, self._plan = backup, plan
        self._returning = {workspace.generation for workspace in plan.returning}
        self._present = {workspace_rows.key(one.id): one.generation for one in plan.present}
        self._generations = self._returning | set(self._present.values())
        self._done: Counter[str] = Counter()

    def run(self) -> Counter[str]:
        """Counts the `rows` and `payloads` that were copied, and the payloads that are `lost`."""
        markers = [unfinished_key(workspace) for workspace in self._plan.returning]
        table.put_items(key.attributes() for key in markers)
        work: list[Item] = []
        of_counts: list[Item] = []
        for page in self._backup.pages():
            rows = [item for item in page if self._generation_of(item) in self._generations]
            of_counts += filter(lost_counts.bears_on_gaps, page)
            work += filter(_is_work, rows)
            self._copy([item for item in rows if not _is_work(item)])
        lost_counts.note_for_returning(self._plan.returning, of_counts)
        side_by_side(_bring_back, self._plan.returning)
        # Only now, because the functions drop the work of a workspace that does not exist.
        self._copy(work)
        table.delete_items(markers)
        return self._done

    def _generation_of(self, item: Item) -> str | None:
        """The result fits no workspace if the row is never copied, or is the operator's own."""
        key = Key.of(item)
        if webhook_rows.is_key(key):
            return webhook_rows.workspace_of(key).generation
        if key.pk.startswith(workspace_rows.PREFIX):
            return self._present.get(key)
        if key.pk.startswith(webhook_rows.TAG_PREFIX):
            return _generation_in(item["vp"]["S"])
        return None if key.pk.startswith(_NEVER_COPIED) else _generation_in(key.pk)

    def _copy(self, rows: list[Item]) -> None:
        current = table.get_items(map(Key.of, rows))
        wanted = [item for item in rows if self._is_wanted(item, current.get(Key.of(item)))]
        for item in wanted:
            if Key.of(item) in current:
                lost_counts.note_for_mended(item)
        written = side_by_side(lambda item: _put(item, current.get(Key.of(item))), wanted)
        current |= {Key.of(item): item for item, was in zip(wanted, written, strict=True) if was}
        self._done["rows"] += sum(written)
        webhooks = filter(webhook_rows.is_key, map(Key.of, compress(wanted, written)))
        for workspace in dict.fromkeys(map(webhook_rows.workspace_of, webhooks)):
            commit(roster_revision.move(workspace))
        events = [item for key, item in current.items() if key.pk.startswith(event_rows.PREFIX)]
        self._done.update(filter(None, side_by_side(self._copy_payload, events)))

    def _is_wanted(self, item: Item, current: Item | None) -> bool:
        if current is None:
            return self._generation_of(item) in self._returning
        return _is_damaged(current) and not _is_damaged(item)

    def _copy_payload(self, item: Item) -> str | None:
        event = items.readable(item, Event)
        if event is None or not event.size_in_bucket:
            return None
        name = str(ObjectName.of(WorkspaceRef("", _generation_in(Key.of(item).pk)), event))
        if blobs.list_names(name).names:
            return None
        return "payloads" if self._backup.copy_object(name) else "lost"


def _generation_in(partition: str) -> str:
    """Most of a workspace's partitions are named `KIND#generation`, with perhaps more after it."""
    return partition.partition("#")[2].partition("#")[0]


def _is_work(item: Item) -> bool:
    return "dp" in item and not webhook_rows.is_key(Key.of(item))


def _is_damaged(item: Item) -> bool:
    """A row in a later release's format is not."""
    try:
        if int(item["v"]["N"]) <= items.FORMAT_VERSION:
            msgspec.msgpack.decode(items.inflate(item))
    except (msgspec.DecodeError, zlib.error, LookupError, ValueError):
        return True
    return False


def _put(item: Item, seen: Item | None) -> bool:
    """Unless the stack has written that row since it was read."""
    dynamodb = table.client()
    try:
        dynamodb.put_item(
            TableName=table.name(),
            Item=item,
            ConditionExpression="attribute_not_exists(p) OR p = :seen",
            ExpressionAttributeValues={":seen": (seen or {}).get("p", {"NULL": True})},
        )
    except dynamodb.exceptions.ConditionalCheckFailedException:
        return False
    return True


def _bring_back(workspace: Workspace) -> None:
    if workspace_rows.get_by_ref(workspace.ref) is None:
        entry = audit.entry(_OPERATOR, None, "workspace.restored", workspace.id)
        try:
            commit(workspace_rows.put(workspace.but(origin=None)), entry)
        except ConflictError:
            raise CommandError(f"Another workspace has just taken the id {workspace.id}.") from None
    former.forget(workspace)
