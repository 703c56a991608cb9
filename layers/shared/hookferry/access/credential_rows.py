"""API keys and sessions. Both are listed from the table itself, so a revocation misses none."""

from hookferry.access.credentials import ApiKey, ConsoleSession, Session
from hookferry.platform import paging, table, unit_of_work
from hookferry.platform.items import Place, readable
from hookferry.platform.records import Key, Record, WorkspaceRef
from hookferry.platform.unit_of_work import Change

SESSIONS = "S#"
_KEYS = "K"
_CONSOLES = "SC"


def get_key(key_id: str) -> ApiKey | None:
    return table.get(Key(_KEYS, key_id), ApiKey)


def put_key(key: ApiKey) -> Change[ApiKey]:
    return unit_of_work.put(key, Place(Key(_KEYS, key.id)))


def delete_key(key_id: str) -> Change[Record]:
    return unit_of_work.delete_present(Key(_KEYS, key_id))


def page_keys(window: paging.Window) -> paging.Page[ApiKey]:
    return paging.page([paging.Lane(_KEYS, in_view=False)], window, paging.records(ApiKey))


def delete_keys(workspace: WorkspaceRef) -> None:
    """An unreadable key stays, because it may be another workspace's."""
    keys = table.records_in(_KEYS, ApiKey)
    table.delete_items(Key(_KEYS, key.id) for key in keys if key.workspace == workspace)


def get_session(generation: str, token_hash: str) -> Session | None:
    return table.get(Key(_sessions(generation), token_hash), Session)


def put_session(session: Session) -> Change[Session]:
    key = Key(_sessions(session.workspace.generation), session.token_hash)
    return unit_of_work.put(session, Place(key, expires_at=session.expires_at))


def delete_sessions(workspace: WorkspaceRef, user_id: str | None = None) -> bool:
    """One user's, or everyone's. Returns whether there were any.

    An unreadable session goes too, because it may be this user's.
    """
    items = table.partition(_sessions(workspace.generation))
    sessions = {Key.of(item): readable(item, Session) for item in items}
    wanted = [key for key, one in sessions.items() if one and user_id in (None, one.user_id)]
    table.delete_items(wanted + [key for key, one in sessions.items() if one is None])
    return bool(wanted)


def get_console(console_id: str) -> ConsoleSession | None:
    return table.get(Key(_CONSOLES, console_id), ConsoleSession)


def put_console(console: ConsoleSession) -> Change[ConsoleSession]:
    place = Place(Key(_CONSOLES, console.id), expires_at=console.expires_at)
    return unit_of_work.put(console, place)


def delete_consoles() -> list[Change[Record]]:
    return list(map(unit_of_work.delete, table.keys_in(_CONSOLES)))


def _sessions(generation: str) -> str:
    return SESSIONS + generation
