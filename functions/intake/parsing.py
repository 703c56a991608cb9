"""Validates published events while `data` stays the bytes that it came as."""

import re
from typing import NamedTuple, TypeVar

import msgspec
from pydantic import ValidationError

from hookferry.api import bodies, problems
from hookferry.api.fields import ID_PATTERN
from hookferry.core import payload
from hookferry.core.errors import Problem, invalid
from hookferry.core.events import Content
from intake.models import MAX_BATCH, BatchEventIn, EventIn

E = TypeVar("E", bound=EventIn)
T = TypeVar("T")


class Entry(NamedTuple):
    workspace: str
    event_id: str | None
    content: Content


def single(body: bytes, idempotency_key: str | None) -> tuple[str | None, Content]:
    event, content = _event(body, EventIn)
    if idempotency_key is None:
        return event.id, content
    key = idempotency_key.strip(' "')  # The IETF draft quotes it.
    if not re.fullmatch(ID_PATTERN, key):
        raise invalid("Idempotency-Key", "must be 1 to 128 of A-Z a-z 0-9 _ - . :")
    if event.id not in (None, key):
        raise invalid(
            "id", "differs from the Idempotency-Key header. Give one, or the same in both"
        )
    return key, content


def batch(body: bytes) -> list[Entry | Problem]:
    fields = _members(body)
    if unknown := next((name for name in fields if name != "events"), None):
        raise invalid(unknown[:200], "unknown field")
    if "events" not in fields:
        raise invalid("events", "required")
    events = _split(payload.compact(fields["events"]), list[msgspec.Raw], "events", "array")
    if len(events) > MAX_BATCH:
        raise Problem(
            "too_large", f"A batch holds at most {MAX_BATCH} events, not {len(events):,}."
        )
    return [_entry(payload.compact(raw)) for raw in events]


def _entry(text: bytes) -> Entry | Problem:
    try:
        event, content = _event(text, BatchEventIn)
    except Problem as problem:
        return problem
    return Entry(event.workspace, event.id, content)


def _event(text: bytes, model: type[E]) -> tuple[E, Content]:
    fields = {name: payload.compact(raw) for name, raw in _members(text).items()}
    with bodies.parsing():
        values = {
            name: value if name == "data" else msgspec.json.decode(value)
            for name, value in fields.items()
        }
    try:
        event = model.model_validate(values)
    except ValidationError as error:
        raise problems.from_validation(error.errors()) from error
    payload.check_data(event.data)
    content = Content(
        type=event.type,
        data=event.data,
        context=event.context,
        occurred_at=event.occurred_at,
        spam=event.spam,
    )
    return event, content


def _members(text: bytes) -> dict[str, msgspec.Raw]:
    return _split(text, dict[str, msgspec.Raw], "body", "object")


def _split(text: bytes, shape: type[T], field: str, kind: str) -> T:
    with bodies.parsing():
        try:
            return payload.split(text, shape)
        except msgspec.ValidationError as error:
            payload.split(text, msgspec.Raw)  # Broken JSON is the graver fault, so look for it.
            raise invalid(field, f"must be a JSON {kind}") from error
