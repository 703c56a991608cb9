"""The answers that an `Idempotency-Key` gets again. They show secrets, so they are encrypted."""

import hashlib

import msgspec

from hookferry.access.actors import Actor
from hookferry.platform import clock, codec, table, unit_of_work, vault
from hookferry.platform.items import Place
from hookferry.platform.records import Key, Record, Versioned, WorkspaceRef
from hookferry.platform.unit_of_work import Change
from hookferry.platform.vault import Sealed

PREFIX = "IK#"
KEPT_FOR = 10 * clock.MINUTE


class Answer(Record, frozen=True, kw_only=True):
    call_hash: bytes
    """Encrypted too, because it would let a reader of the table test guesses of a given secret."""
    status: int
    body: str


class _SealedAnswer(Versioned, frozen=True, kw_only=True):
    sealed: Sealed


def key(workspace: WorkspaceRef, actor: Actor, idempotency_key: str) -> Key:
    """Each caller has keys of their own. A user who signs in again is the same caller."""
    user = actor.session and (actor.session.opened_by, actor.session.user_id)
    name = msgspec.json.encode([actor.key_id, user, idempotency_key])
    return Key(_partition(workspace), hashlib.sha256(name).hexdigest())


def get(row_key: Key) -> Answer | None:
    row = table.get(row_key, _SealedAnswer)
    return codec.decode(vault.unseal(row.sealed, _owner(row_key)), Answer) if row else None


def put(row_key: Key, answer: Answer) -> Change[Versioned]:
    """Conflicts if the key has an answer."""
    row = _SealedAnswer(sealed=vault.seal(codec.encode(answer), _owner(row_key)))
    # A second more, because an expiry is stored in whole seconds.
    return unit_of_work.put(row, Place(row_key, expires_at=clock.now() + KEPT_FOR + clock.SECOND))


def delete_all(workspace: WorkspaceRef) -> None:
    table.delete_items(table.keys_in(_partition(workspace)))


def _partition(workspace: WorkspaceRef) -> str:
    return PREFIX + workspace.generation


def _owner(row_key: Key) -> bytes:
    return "/".join(row_key).encode()
