"""Sends a call, tries it again while that is safe, and reads its answer."""

import copy
import json
import random
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, NoReturn, Self, TypeVar

import requests

from hookferry_client.errors import (
    BadIdError,
    ClientError,
    RefusedError,
    UnavailableError,
    WrongUrlError,
    carrying,
    not_hookferry,
)
from hookferry_client.ids import new_idempotency_key
from hookferry_client.json_text import encode
from hookferry_client.listing import Listing

T = TypeVar("T")

_CONNECT_TIMEOUT_SECONDS = 5
_FIRST_PAUSE_SECONDS = 0.4
_LONGEST_PAUSE_SECONDS = 10
_LOOPBACK = re.compile(r"localhost|\[::1\]|127(\.\d+){3}", re.IGNORECASE)
_URL = re.compile(r"https?://(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?(/[^\s?#]*)?", re.I)


class Transport:
    user_agent: str

    def __init__(self, url: str, token: str, *, tries: int = 4, timeout: float = 35) -> None:
        """A call that is safe to repeat gets `tries` tries, each waiting `timeout` seconds."""
        self.url = url.strip().rstrip("/")
        if not (parts := _URL.fullmatch(self.url)):
            raise WrongUrlError(
                "The API's URL must start with https:// and a host, and have no user, query or "
                "white space."
            )
        self.is_local = bool(_LOOPBACK.fullmatch(parts["host"]))
        if not self.is_local and not self.url.lower().startswith("https:"):
            raise WrongUrlError("The API's URL must start with https://, to keep the key secret.")
        if tries < 1:
            raise ValueError("tries must be at least 1")
        self.token = _checked(token)
        self._tries = tries
        self._timeout = timeout
        self._http = requests.Session()
        self._http.trust_env = not self.is_local  # A proxy's loopback is not this machine's.
        self._http.headers["User-Agent"] = self.user_agent

    def signed_in_as(self, token: str) -> Self:
        """A client with another token that shares this one's connections."""
        other = copy.copy(self)
        other.token = _checked(token)
        return other

    def items(self, path: str, **query: Any) -> Iterator[dict[str, Any]]:
        """Every item of any list. A page is read only when it is reached."""
        return iter(self._list(path, query))

    def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        query: Mapping[str, Any] | None = None,
        repeatable: bool = False,
        idempotency_key: str | None = None,
    ) -> Any:
        """The answer to any call.

        A failed POST or DELETE is sent again only if it is `repeatable` or has an
        `idempotency_key`. Give one only to a route that honours it.
        """
        content = None if body is None else encode(body)
        headers = {"Content-Type": "application/json"}
        if idempotency_key is not None:
            if not re.fullmatch("[!-~]+", idempotency_key):
                raise BadIdError(f"{idempotency_key!r} cannot be an idempotency key.")
            headers["Idempotency-Key"] = idempotency_key
        is_safe = repeatable or idempotency_key is not None or method in ("GET", "PUT", "PATCH")
        return self._retry(
            lambda: self._send(method, path, content, query, headers),
            on=UnavailableError if is_safe else _ThrottledError,
        )

    def _call(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        """A generated method's call. Its answer is a plain dict, as its type says."""
        for name, value in (options.get("query") or {}).items():
            # Left out of the query, a `user_id` of None would sign everyone out.
            if value is None and method != "GET":
                raise BadIdError(f"{name} is None. Give a value, or leave it out to mean all.")
        answer = self.request(method, path, body, **options)
        return None if answer is None else dict(answer)

    def _call_once(self, key: str | None, *call: Any, **options: Any) -> Any:
        """Like `_call`, for a route that honours `Idempotency-Key`."""
        key = new_idempotency_key() if key is None else key
        with carrying(idempotency_key=key):
            return self._call(*call, idempotency_key=key, **options)

    def _list(self, path: str, query: Mapping[str, Any]) -> Listing[Any, Any]:
        return Listing(lambda query: self.request("GET", path, query=query), query)

    def _retry(self, call: Callable[[], T], *, on: type[Exception]) -> T:
        """Call again after that error. A refusal says whether an earlier try may have acted."""
        tried, was_seen = 0, False
        while True:
            try:
                return call()
            except RefusedError as error:
                error.was_repeat |= was_seen
                raise
            except on as error:
                was_seen |= not isinstance(error, _ThrottledError)
                if (tried := tried + 1) >= self._tries:
                    raise
            time.sleep(pause_after(tried, _LONGEST_PAUSE_SECONDS))

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.token}"
        return request

    def _send(
        self,
        method: str,
        path: str,
        content: bytes | None,
        query: Mapping[str, Any] | None,
        headers: dict[str, str],
    ) -> "_Answer | None":
        callers_own = sys.exception()
        try:
            answer = self._http.request(
                method,
                self.url + path,
                params=query,
                data=content,
                headers=headers,
                timeout=(_CONNECT_TIMEOUT_SECONDS, self._timeout),
                allow_redirects=False,
                auth=self._authorize,  # As a plain header, it would lose to ~/.netrc.
            )
        except requests.exceptions.InvalidURL as error:
            raise WrongUrlError(f"{self.url} has a bad host or port.") from error
        except requests.RequestException as error:
            cause = _root_cause(error, callers_own)
            raise UnavailableError(f"No answer from {self.url}: {cause}.") from error
        if answer.status_code >= 300:
            raise self._failure(answer)
        return None if answer.status_code == 204 else _Answer(self.url, answer.content)

    def _failure(self, answer: requests.Response) -> ClientError:
        status = answer.status_code
        with suppress(ValueError, KeyError, TypeError):
            problem = answer.json()
            code, detail = problem["code"], problem["detail"]
            refusal = RefusedError(status, code, detail, problem.get("errors") or ())
            return refusal if status < 500 else UnavailableError(str(refusal))
        if status == 429:
            return _ThrottledError(f"{self.url} is getting too many calls. Try again later.")
        if status >= 500:
            return UnavailableError(f"{self.url} failed with HTTP {status}. Try again.")
        if status == 413:
            return RefusedError(status, "too_large", "The request is too large.")
        return not_hookferry(self.url, f"HTTP {status}")


def pause_after(tries: int, longest: float) -> float:
    """Seconds that double with each try, and are random so that callers spread out."""
    pause = min(_FIRST_PAUSE_SECONDS * 2.0 ** min(tries - 1, 30), longest)
    return random.uniform(pause / 4, pause)  # noqa: S311 - jitter


class _Answer(dict[str, Any]):
    """A JSON object. If it is none, or lacks a field, the server is not hookferry."""

    def __init__(self, url: str, content: bytes) -> None:
        self._url = url
        self.content = content
        """The body as it came, with each number and string spelled as it was published."""
        try:
            super().__init__(**json.loads(content, parse_int=_integer))
        except (ValueError, TypeError) as error:
            raise not_hookferry(url, "no JSON object") from error

    def __missing__(self, name: str) -> NoReturn:
        raise not_hookferry(self._url, f"no field {name}")


class _ThrottledError(UnavailableError):
    """API Gateway turned the call away before any function saw it."""


def _checked(token: str) -> str:
    if not re.fullmatch("[!-~]+", token := token.strip()):
        raise ClientError("The key is empty, or holds characters that no key has.")
    return token


def _integer(digits: str) -> int | Decimal:
    """`int` refuses thousands of digits, which an event's data may have."""
    return int(digits) if len(digits) < 100 else Decimal(digits)


def _root_cause(error: BaseException, callers_own: BaseException | None) -> str:
    """Such as "Connection refused", which requests and urllib3 wrap in several layers.

    For a call from an `except` block, the chain goes on into the error that is being handled.
    """
    while (deeper := error.__cause__ or error.__context__) and deeper is not callers_own:
        error = deeper
    return getattr(error, "strerror", None) or str(error)
