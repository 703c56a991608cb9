"""Opening and revoking a workspace's dashboard sessions."""

from hookferry.access import credential_rows
from hookferry.access.actors import Actor
from hookferry.access.credentials import SESSION_PREFIX, Role, Session, new_token
from hookferry.audit import entries as audit
from hookferry.platform import clock, pasted
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.unit_of_work import commit
from hookferry.platform.vault import hash_token
from hookferry.workspaces.lookup import find_workspace


def check_user_id(user_id: str | None) -> None:
    """An invisible character in the id would make a revocation miss its user, with no error."""
    pasted.require_clean("user_id", user_id or "", pasted.SPACES_IN_WORDS)


def create(
    actor: Actor, workspace_id: str, user_id: str, role: Role, ttl_seconds: int
) -> tuple[Session, str]:
    """The new session and its token."""
    check_user_id(user_id)
    workspace = find_workspace(actor, workspace_id).ref
    session, token = new(actor, workspace, user_id, role, expiry_after(ttl_seconds))
    return commit(credential_rows.put_session(session)), token


def new(
    actor: Actor, workspace: WorkspaceRef, user_id: str, role: Role, expires_at: int
) -> tuple[Session, str]:
    """Not stored yet."""
    token = new_token(SESSION_PREFIX, workspace.generation)
    session = Session(
        token_hash=hash_token(token),
        workspace=workspace,
        user_id=user_id,
        role=role,
        opened_by=audit.key_name(actor),
        expires_at=expires_at,
        operator_key_hash=actor.operator_key_hash,
    )
    return session, token


def expiry_after(seconds: int) -> int:
    """Rounded up, because an expiry is stored in whole seconds."""
    return (clock.now() // clock.SECOND + 1 + seconds) * clock.SECOND


def revoke(actor: Actor, workspace_id: str, user_id: str | None) -> None:
    """One user's sessions, or with None everyone's."""
    workspace = find_workspace(actor, workspace_id).ref
    # A session from release 0.1 may have any id, so the id is refused only if none has it.
    if not credential_rows.delete_sessions(workspace, user_id):
        check_user_id(user_id)
