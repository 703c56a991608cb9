"""The operator's console sessions, and their visits to workspaces' dashboards."""

from hookferry.access import credential_rows
from hookferry.access.actors import Access, Actor, unauthorized
from hookferry.access.credentials import (
    CONSOLE_PREFIX,
    ConsoleSession,
    Session,
    new_token,
)
from hookferry.audit import entries as audit
from hookferry.platform import clock, ids
from hookferry.platform.grouping import chunks
from hookferry.platform.unit_of_work import commit, until_no_conflict
from hookferry.platform.vault import hash_token
from hookferry.workspaces import sessions
from hookferry.workspaces.lookup import find_workspace

_REVOKED_PER_TRANSACTION = 99


def create(actor: Actor, user_id: str, ttl_seconds: int) -> tuple[ConsoleSession, str]:
    """The new session and its token."""
    actor.require(Access.OPERATOR)
    sessions.check_user_id(user_id)
    console_id = ids.new_id()
    token = new_token(CONSOLE_PREFIX, console_id)
    console = ConsoleSession(
        id=console_id,
        token_hash=hash_token(token),
        user_id=user_id,
        expires_at=sessions.expiry_after(ttl_seconds),
        operator_key_hash=actor.operator_key_hash,
    )
    until = audit.given(expires_at=clock.rfc3339(console.expires_at))
    entry = audit.entry(actor, None, "console.opened", user_id, until)
    return commit(credential_rows.put_console(console), entry), token


def revoke_all(actor: Actor) -> None:
    """Their visits end with them."""
    actor.require(Access.OPERATOR)
    for deletions in chunks(credential_rows.delete_consoles(), _REVOKED_PER_TRANSACTION):
        commit(audit.entry(actor, None, "console.revoked", "all"), *deletions)


@until_no_conflict
def visit(actor: Actor, workspace_id: str) -> tuple[Session, str]:
    """A viewer's session and its token. A console's first for a workspace is audited with it."""
    console = actor.console and credential_rows.get_console(actor.console.id)
    if console is None:
        raise unauthorized()
    workspace = find_workspace(actor, workspace_id).ref
    session, token = sessions.new(actor, workspace, console.user_id, "viewer", console.expires_at)
    stored = credential_rows.put_session(session.but(console_id=console.id))
    if workspace.generation in console.visited:
        return commit(stored), token
    noted = console.but(visited=[*console.visited, workspace.generation])
    entries = [
        audit.entry(actor, log, "workspace.viewed", workspace.id) for log in (workspace, None)
    ]
    return commit(stored, credential_rows.put_console(noted), *entries), token
