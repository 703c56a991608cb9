"""Who is calling, and what they may do."""

import hmac
import re
from dataclasses import dataclass
from enum import Enum
from typing import Literal, get_args

from hookferry.access import credential_rows
from hookferry.access.credentials import (
    CONSOLE_PREFIX,
    KEY_PREFIX,
    POLL_PREFIX,
    SESSION_PREFIX,
    ConsoleSession,
    Role,
    Scope,
    Session,
    locator_of,
)
from hookferry.config import settings
from hookferry.platform import ids, vault
from hookferry.platform.errors import Problem, not_found
from hookferry.platform.ids import OPERATOR_WORKSPACE
from hookferry.platform.records import WorkspaceRef
from hookferry.platform.vault import hash_token

_BEARER = re.compile(r"bearer +([A-Za-z0-9._-]{16,200})", re.IGNORECASE)
_GRANTS: dict[Role, tuple[Scope, ...]] = {
    "owner": ("read", "manage"),
    "admin": ("read", "manage"),
    "viewer": ("read",),
    "member": (),
}


class Access(Enum):
    """What a route asks for: any one of these grants."""

    PUBLIC = ()
    SIGNED_IN = ("signed_in",)
    PUBLISH = ("publish",)
    READ = ("read", "manage")
    SESSIONS = ("sessions",)
    WORKSPACES = ("workspaces",)
    READ_OR_WORKSPACES = ("read", "manage", "workspaces")
    READ_OR_CONSOLE = ("read", "manage", "console")
    MANAGE = ("manage",)
    MANAGE_OR_OPERATOR = ("manage", "operator")
    MANAGE_OR_WORKSPACES = ("manage", "workspaces")
    POLL = ("poll_token", "manage")
    OPERATOR = ("operator",)
    OPERATOR_OR_CONSOLE = ("operator", "console")
    CONSOLE = ("console",)
    REPLAY = ("operator", "manage")
    """The second counts only where `customers_may_replay`."""


@dataclass(frozen=True)
class Actor:
    kind: Literal["operator", "key", "session", "console"]
    grants: frozenset[str]
    workspace: WorkspaceRef | None = None
    """The one workspace that the credential is for, if it is not for all."""
    session: Session | None = None
    console: ConsoleSession | None = None
    key_id: str | None = None
    """Which API key this is. A session names its user instead."""
    poll_token_hash: str | None = None
    """Not checked yet: only its webhook's row can do that, in `webhooks/polling.py`."""
    operator_key_hash: str | None = None

    def require(self, access: Access) -> None:
        if self.poll_token_hash and access is not Access.POLL:
            raise Problem("unauthorized", "A poll token opens only its webhook's messages.")
        if access is Access.REPLAY and not settings.config().customers_may_replay:
            access = Access.OPERATOR
        wanted = list(access.value)
        is_barred = self._needs_session_for(access)
        if is_barred:
            wanted.remove("manage")
        if access is Access.SIGNED_IN or self.grants.intersection(wanted):
            return
        scopes = [grant for grant in wanted if grant in get_args(Scope)]
        if scopes and self.session is None:
            raise Problem("forbidden", f"This key lacks the scope {' or '.join(scopes)}.")
        if is_barred:
            keys = "Only the operator key" if "operator" in wanted else "No key"
            raise Problem(
                "dashboard_only", f"{keys} can do this. Use an owner's or admin's session."
            )
        raise Problem("forbidden", self._why_not(access))

    def _needs_session_for(self, access: Access) -> bool:
        """Under `dashboard_only`, a key's scope `manage` only reads."""
        is_managing = "manage" in access.value and "read" not in access.value
        return (
            is_managing and not (self.session or self.console) and settings.config().dashboard_only
        )

    def _why_not(self, access: Access) -> str:
        if self.console:
            return "A console session can do only what the console offers."
        if access is Access.CONSOLE:
            return "Only a console session can do this."
        if access is Access.OPERATOR_OR_CONSOLE:
            return "Only the operator key or a console session can do this."
        if self.session is None:
            return "Only the operator key can do this."
        if "read" in access.value:
            return "Only a workspace's owner, admin or viewer can do this."
        if "manage" in access.value:
            return "Only a workspace's owner or admin can do this."
        return "Only the operator's backend can do this."

    def reaches(self, workspace_id: str) -> bool:
        if self.workspace:
            return workspace_id == self.workspace.id
        return (
            workspace_id != OPERATOR_WORKSPACE
            or self.kind in ("operator", "console")
            or bool(self.poll_token_hash)
        )

    def require_reach(self, workspace_id: str) -> None:
        if not self.reaches(workspace_id):
            raise not_found("workspace")

    def require_current(self, found: WorkspaceRef | None) -> None:
        """A credential for one workspace dies with it, even if another takes its id."""
        if self.workspace and found != self.workspace:
            raise unauthorized()


def authenticate(authorization: str | None) -> Actor:
    bearer = _BEARER.fullmatch((authorization or "").strip())
    actor = _actor(bearer[1]) if bearer else None
    if actor is None:
        raise unauthorized()
    return actor


def _actor(token: str) -> Actor | None:
    if token.startswith(SESSION_PREFIX):
        return _session_actor(token)
    if token.startswith(KEY_PREFIX):
        return _key_actor(token)
    if token.startswith(CONSOLE_PREFIX):
        return _console_actor(token)
    if token.startswith(POLL_PREFIX):
        return Actor("key", frozenset({"poll_token"}), poll_token_hash=hash_token(token))
    if vault.has_operator_key(token_hash := hash_token(token)):
        grants = frozenset({"operator", *get_args(Scope)})
        return Actor("operator", grants, operator_key_hash=token_hash)
    return None


def _session_actor(token: str) -> Actor | None:
    session = credential_rows.get_session(locator_of(token, SESSION_PREFIX), hash_token(token))
    if session is None or _has_lost_its_key(session):
        return None
    # Release 0.1 did not note which key opened a session, so it may have been the operator key.
    if session.opened_by is None and not vault.has_first_operator_key():
        return None
    if session.console_id and _get_console(session.console_id) is None:
        return None
    key_id = ids.parse(session.opened_by or "")
    if key_id and credential_rows.get_key(key_id) is None:  # Whoever stole it may have opened this.
        return None
    return Actor("session", frozenset(_GRANTS[session.role]), session.workspace, session)


def _key_actor(token: str) -> Actor | None:
    key_id = locator_of(token, KEY_PREFIX)
    key = credential_rows.get_key(key_id) if key_id else None
    if key is None or not hmac.compare_digest(key.token_hash, hash_token(token)):
        return None
    return Actor("key", frozenset(key.scopes), key.workspace, key_id=key.id)


def _console_actor(token: str) -> Actor | None:
    console_id = locator_of(token, CONSOLE_PREFIX)
    console = _get_console(console_id) if console_id else None
    if console is None or not hmac.compare_digest(console.token_hash, hash_token(token)):
        return None
    return Actor("console", frozenset({"console"}), console=console)


def _get_console(console_id: str) -> ConsoleSession | None:
    console = credential_rows.get_console(console_id)
    return None if console is None or _has_lost_its_key(console) else console


def _has_lost_its_key(session: Session | ConsoleSession) -> bool:
    key_hash = session.operator_key_hash
    return key_hash is not None and not vault.has_operator_key(key_hash)


def unauthorized() -> Problem:
    return Problem(
        "unauthorized",
        "The token is missing, wrong, expired or revoked. Send `Authorization: Bearer <token>`.",
    )
