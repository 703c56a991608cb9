"""Validates published events while `data` stays the bytes that it came as."""

import re
from typing import NamedTuple, TypeVar

import msgspec
from pydantic import ValidationError

from hookferry.api import bodies, problems
from hookferry.api.fields import ID_CHARACTERS, ID_PATTERN, Body
from hookferry.core import payload
from hookferry.core.errors import Problem, invalid
from hookferry.core.events import Content
from intake.models import MAX_BATCH, BatchEventIn, BatchIn, EventIn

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
    key = _as_id(idempotency_key)
    if event.id not in (None, key):
        raise invalid(
            "id", "differs from the Idempotency-Key header. Give one, or the same in both"
        )
    return key, content


def batch(body: bytes, idempotency_key: str | None) -> list[Entry | Problem]:
    fields = _members(body, BatchIn)
    if "events" not in fields:
        raise invalid("events", "required")
    events = _split(fields["events"], list[msgspec.Raw], "events", "array")
    if len(events) > MAX_BATCH:
        raise Problem(
            "too_large", f"A batch holds at most {MAX_BATCH} events, not {len(events):,}."
        )
    return [
        _entry(
            payload.compact(raw),
            None if idempotency_key is None else _as_id(idempotency_key, f":{place}"),
        )
        for place, raw in enumerate(events)
    ]


def _as_id(idempotency_key: str, suffix: str = "") -> str:
    key = idempotency_key.strip(' "')  # The IETF draft quotes it.
    if not (key and re.fullmatch(ID_PATTERN, key + suffix)):
        longest = 128 - len(suffix)
        raise invalid("Idempotency-Key", f"must be 1 to {longest} of {ID_CHARACTERS}")
    return key + suffix


def _entry(text: bytes, default_id: str | None) -> Entry | Problem:
    try:
        event, content = _event(text, BatchEventIn)
    except Problem as problem:
        return problem
    return Entry(event.workspace, event.id or default_id, content)


def _event(body: bytes, model: type[E]) -> tuple[E, Content]:
    fields = _members(body, model)
    values = {name: text if name == "data" else bodies.parse(text) for name, text in fields.items()}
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


def _members(body: bytes, model: type[Body]) -> dict[str, bytes]:
    members = _split(body, dict[str, msgspec.Raw], "body", "object")
    if unknown := members.keys() - model.model_fields:
        raise invalid(min(unknown)[:200], "unknown field")
    with bodies.parsing():
        return {name: payload.compact(raw) for name, raw in members.items()}


def _split(text: bytes, shape: type[T], field: str, kind: str) -> T:
    with bodies.parsing():
        try:
            return payload.split(text, shape)
        except msgspec.ValidationError as error:
            payload.split(text, msgspec.Raw)  # Broken JSON is the graver fault, so look for it.
            raise invalid(field, f"must be a JSON {kind}") from error
