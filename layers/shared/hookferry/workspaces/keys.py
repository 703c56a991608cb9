"""Making and revoking API keys, for one workspace or for all. Only the operator may."""

from contextlib import suppress

from hookferry.access import credential_rows
from hookferry.access.actors import Access, Actor
from hookferry.access.credentials import (
    KEY_PREFIX,
    ApiKey,
    Scope,
    new_token,
    spell_key_id,
)
from hookferry.audit import entries as audit
from hookferry.audit.entries import Action, Difference
from hookferry.platform import ids
from hookferry.platform.errors import not_found
from hookferry.platform.items import UnreadableError
from hookferry.platform.records import Record, WorkspaceRef
from hookferry.platform.unit_of_work import Change, commit, until_no_conflict
from hookferry.platform.vault import hash_token
from hookferry.workspaces import workspace_rows
from hookferry.workspaces.lookup import find_workspace


def create(
    actor: Actor, workspace_id: str | None, scopes: list[Scope], name: str | None
) -> tuple[ApiKey, str]:
    """The new key and its token."""
    actor.require(Access.OPERATOR)
    workspace = find_workspace(actor, workspace_id).ref if workspace_id else None
    key_id = ids.new_id()
    token = new_token(KEY_PREFIX, key_id)
    key = ApiKey(
        id=key_id,
        token_hash=hash_token(token),
        scopes=sorted(set(scopes)),
        workspace=workspace,
        name=name,
    )
    # The operator's entry outlasts a workspace, and its key's name may be a customer's data.
    made = audit.given(scopes=key.scopes, workspace=workspace_id, name=None if workspace else name)
    entries = _entries(actor, workspace, "key.created", key_id, made)
    return commit(credential_rows.put_key(key), *entries), token


@until_no_conflict
def revoke(actor: Actor, given_id: str) -> None:
    actor.require(Access.OPERATOR)
    key_id, workspace = ids.pick("key", given_id, kind="key"), None
    with suppress(UnreadableError):  # A damaged row must not keep its key from being revoked.
        key = credential_rows.get_key(key_id)
        if key is None:
            raise not_found("key")
        # A deleted workspace's log may have been swept already.
        if key.workspace and workspace_rows.get_by_ref(key.workspace):
            workspace = key.workspace
    commit(credential_rows.delete_key(key_id), *_entries(actor, workspace, "key.revoked", key_id))


def _entries(
    actor: Actor,
    workspace: WorkspaceRef | None,
    action: Action,
    key_id: str,
    changes: dict[str, Difference] | None = None,
) -> list[Change[Record]]:
    """In the operator's log, and in that of the workspace which the key is for."""
    logs = [None, workspace] if workspace else [None]
    return [audit.entry(actor, log, action, spell_key_id(key_id), changes) for log in logs]
