"""The field types, request base and list shape that every route uses."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
)
from pydantic_core import core_schema, to_json

from hookferry.core import clock
from hookferry.core.events import TYPE_PATTERN
from hookferry.store import paging

# Clients resolve . and .. out of a path, so nobody could read, erase or block what had such an id.
ID_PATTERN = r"^([A-Za-z0-9_.:-]{3,128}|[A-Za-z0-9_:-][A-Za-z0-9_.:-]?|\.[A-Za-z0-9_:-])$"
ID_CHARACTERS = "A-Z a-z 0-9 _ - . :, other than . and .."
ID_RULE = f"1 to 128 of {ID_CHARACTERS}"
BYTES_PER_ANSWER = 1024 * 1024
"""Of large content. Escaping can make it four times that, and a function may answer 6 MB."""

_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d)", re.ASCII)
_LATEST_TIME = clock.from_datetime(datetime.fromisoformat("9999-12-31T23:59:59Z"))
_DATE_TIME = WithJsonSchema({"type": "string", "format": "date-time"})

T = TypeVar("T")
S = TypeVar("S")


@dataclass(frozen=True)
class Shape:
    """Constrains a string as `pattern=` does, but explains a mismatch in words."""

    pattern: str
    explanation: str
    max_length: int | None = None

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.custom_error_schema(
            core_schema.str_schema(pattern=self.pattern, max_length=self.max_length, strict=True),
            custom_error_type="shape",
            custom_error_message=f"must be {self.explanation}",
        )


def _parse_time(text: object) -> int:
    if not (isinstance(text, str) and _RFC_3339.fullmatch(text)):
        raise ValueError("must be an RFC 3339 time with a zone, such as 2026-11-01T09:30:00Z")
    moment = clock.from_datetime(datetime.fromisoformat(text.upper()))
    if not 0 <= moment <= _LATEST_TIME:
        raise ValueError("must be between the years 1970 and 9999")
    return moment


Id = Annotated[str, Shape(ID_PATTERN, ID_RULE)]
EventType = Annotated[
    str,
    Shape(
        TYPE_PATTERN, "up to 128 letters, digits, _ and -, joined by dots, as in order.paid", 128
    ),
]
Cursor = Annotated[str, Shape("^[0-9a-f]{32}$", "an earlier page's next_cursor")]
Limit = Annotated[int, Field(ge=1, le=200)]
Label = Annotated[str, Field(max_length=255)]
Time = Annotated[int, PlainValidator(_parse_time), _DATE_TIME]
"""Given in RFC 3339, held in milliseconds."""
TimeOut = Annotated[int, PlainSerializer(lambda moment: clock.rfc3339(moment)), _DATE_TIME]
"""Held in milliseconds, answered in RFC 3339."""


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the named fields that the caller sent, null included."""
        return {name: getattr(self, name) for name in names if name in self.model_fields_set}


class PageQuery(BaseModel):
    limit: Limit = 50
    cursor: Cursor | None = None

    def window(self) -> paging.Window:
        return paging.Window(limit=self.limit, cursor=self.cursor)


class LogQuery(PageQuery):
    since: Time | None = None
    until: Time | None = Field(default=None, description="Exclusive.")

    def window(self) -> paging.Window:
        return replace(super().window(), since=self.since, until=self.until)


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_cursor: str | None = None

    @classmethod
    def of(cls, page: paging.Page[S], present: Callable[[S], T]) -> Self:
        return cls(items=[present(item) for item in page.items], next_cursor=page.next_cursor)

    @classmethod
    def cut_to_fit(
        cls, page: paging.Page[S], present: Callable[[S], T], cursor_of: Callable[[S], str]
    ) -> Self:
        """For items that can be large: a page that would not fit an answer ends early."""
        items: list[T] = []
        size = 0
        for row in page.items:
            if size > BYTES_PER_ANSWER:
                return cls(items=items, next_cursor=cursor_of(page.items[len(items) - 1]))
            items.append(present(row))
            size += len(to_json(items[-1]))
        return cls(items=items, next_cursor=page.next_cursor)
