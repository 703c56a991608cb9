"""The rules for a webhook's custom headers."""

import re
from collections.abc import Mapping

from hookferry.core.errors import invalid
from hookferry.core.profiles import Profile
from hookferry.core.webhooks import MASK

MAX_HEADERS = 10
MAX_VALUE_LENGTH = 2048

_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]{1,128}")
_VALUE = re.compile(rf"[ -~]{{1,{MAX_VALUE_LENGTH}}}")
_OWNED_BY_HTTP = frozenset(
    {
        *("accept-encoding", "connection", "content-encoding", "content-length", "content-type"),
        *("expect", "host", "keep-alive", "proxy-authorization", "proxy-connection", "te"),
        *("trailer", "transfer-encoding", "upgrade"),
    }
)


def merge_headers(
    current: Mapping[str, str], edits: Mapping[str, str | None], profile: Profile
) -> dict[str, str]:
    """Apply edits by name, in any case. None removes a header."""
    owned = _OWNED_BY_HTTP | {name.lower() for name in profile.header_templates}
    merged = {name.lower(): (name, value) for name, value in current.items()}
    for name, value in edits.items():
        if not _NAME.fullmatch(name):
            raise invalid("headers", f"{name[:40]!r} is not a valid header name")
        field, key = f"headers.{name}", name.lower()
        if value is None:
            merged.pop(key, None)
        elif key in owned:
            raise invalid(field, "this header is set by HTTP or by the webhook's format")
        elif value == MASK:
            # A client that sends back what it read must not overwrite the value with its mask.
            if key not in merged:
                raise invalid(field, "this is the mask that reads show. Give the real value")
        elif _VALUE.fullmatch(value.strip(" ")):
            merged[key] = (name, value.strip(" "))
        else:
            raise invalid(
                field, f"must be 1 to {MAX_VALUE_LENGTH:,} printable ASCII characters on one line"
            )
    if len(merged) > MAX_HEADERS:
        raise invalid("headers", f"a webhook has at most {MAX_HEADERS} custom headers")
    return dict(merged.values())
