"""API keys and sessions. A token says where its row is; only its hash is stored."""

import secrets
from typing import Literal

from hookferry.platform import ids
from hookferry.platform.records import Versioned, WorkspaceRef

KEY_PREFIX = "hfk_"
SESSION_PREFIX = "hfs_"
CONSOLE_PREFIX = "hfc_"
POLL_PREFIX = "hfp_"

Scope = Literal["publish", "read", "manage", "sessions", "workspaces"]
Role = Literal["owner", "admin", "viewer", "member"]


class ApiKey(Versioned, frozen=True, kw_only=True):
    id: str
    token_hash: str
    scopes: list[Scope]
    workspace: WorkspaceRef | None
    name: str | None


class Session(Versioned, frozen=True, kw_only=True):
    token_hash: str
    workspace: WorkspaceRef
    user_id: str
    role: Role
    expires_at: int
    opened_by: str | None = None
    """The key, as the audit log names it. Revoking an API key ends its sessions."""
    console_id: str | None = None
    """Set if it is a console session's visit, which ends with that."""
    operator_key_hash: str | None = None
    """Set if the operator key opened it. It ends when that key stops working."""


class ConsoleSession(Versioned, frozen=True, kw_only=True):
    id: str
    token_hash: str
    user_id: str
    expires_at: int
    visited: list[str] = []
    """The generations of the workspaces whose audit logs tell of its visit."""
    operator_key_hash: str | None = None
    """As in a `Session`."""


def spell_key_id(key_id: str) -> str:
    return ids.spell(key_id, "key_")


def new_token(prefix: str, locator: str) -> str:
    return f"{prefix}{locator}.{secrets.token_urlsafe(32)}"


def locator_of(token: str, prefix: str) -> str:
    return token.removeprefix(prefix).partition(".")[0]
