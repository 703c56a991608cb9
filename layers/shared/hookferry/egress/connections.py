"""Pooled connections that go only to checked addresses and keep to the attempt's deadline.

requests' timeouts are per read, so a receiver that drips its answer would outlast them. Here each
socket operation gets only the time that is left of the whole attempt.
"""

import errno
import http.client
import socket
import ssl
import time
import weakref
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

import certifi
from requests import PreparedRequest
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPResponse, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from hookferry import settings
from hookferry.core.urls import Url

MAX_SIDE_BY_SIDE = 250

# A function has 1,024 file descriptors: these, a batch's new connections, and boto3's.
_MAX_KEPT_SOCKETS = 500
# A connection that idled longer, as in a frozen function, may have died unannounced.
_MAX_IDLE_SECONDS = 30
# http.client alone would hold 6 MB of headers, and a batch of those is more than a function has.
_MAX_ANSWER_BYTES = 256 * 1024
_DEADLINE_SLACK_SECONDS = 0.05
_OUR_OWN_ERRNOS = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOBUFS)


class ConnectError(Exception):
    """None of the host's addresses took the connection."""


class OutOfResourcesError(Exception):
    """We could not open a socket. It is no OSError, so that no receiver is blamed for it."""


@dataclass
class Exchange:
    """One request, as the connection that carries it needs to know it."""

    url: Url
    addresses: list[str]
    deadline: float
    connect_seconds: float
    may_reuse: bool = True
    reused: bool = False
    bytes_received: int = 0

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError("the attempt's deadline has passed")
        return left


current: ContextVar[Exchange] = ContextVar("exchange")

_connections: "weakref.WeakSet[HTTPConnection]" = weakref.WeakSet()


class _Socket(socket.socket):
    def keep_deadline(self) -> None:
        left = current.get().seconds_left()
        # Setting a timeout is a system call, and hands the interpreter to another thread.
        if not left <= (self.gettimeout() or 0) <= left + _DEADLINE_SLACK_SECONDS:
            self.settimeout(left)

    def recv_into(self, *args: Any, **kwargs: Any) -> int:
        exchange = current.get()
        if exchange.bytes_received >= _MAX_ANSWER_BYTES:
            raise OSError(errno.EMSGSIZE, "no more of this answer is read")
        self.keep_deadline()
        count = super().recv_into(*args, **kwargs)
        exchange.bytes_received += count
        return count

    def sendall(self, *args: Any) -> None:
        self.keep_deadline()
        super().sendall(*args)


class _TlsSocket(_Socket, ssl.SSLSocket):
    def send(self, *args: Any, **kwargs: Any) -> int:
        # Over TLS, sendall is a loop of these.
        self.keep_deadline()
        return super().send(*args, **kwargs)


class _Response(http.client.HTTPResponse):
    def _read_status(self) -> tuple[str, int, str]:
        # http.client skips only 100, and would take 103 Early Hints for the final status.
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if 101 < status < 200 else status, reason


class _Connection(HTTPConnection):
    response_class = _Response
    _address = ""
    _used_at = 0.0
    _unsent = b""

    @property
    def is_connected(self) -> bool:
        """The pool asks this before it reuses a connection, and closes it on a no."""
        exchange = current.get()
        exchange.reused = (
            exchange.may_reuse
            and self._address in exchange.addresses
            and time.time() - self._used_at < _MAX_IDLE_SECONDS
            and super().is_connected
        )
        return exchange.reused

    def request(self, method: str, url: str, *args: Any, **kwargs: Any) -> None:
        self._used_at = time.time()
        # urllib3 has respelled `url`, and a signed query must arrive as it was saved.
        super().request(method, current.get().url.target, *args, **kwargs)
        # One write for headers and body saves both sides a packet and a TLS record.
        request, self._unsent = self._unsent, b""
        super().send(request)

    def send(self, data: Any) -> None:
        self._unsent += data

    def _new_conn(self) -> socket.socket:
        exchange = current.get()
        ends_at = min(time.monotonic() + exchange.connect_seconds, exchange.deadline)
        for tried, address in enumerate(exchange.addresses):
            # Half the time is kept for the other addresses, in case this one drops packets.
            share = 1 if tried == len(exchange.addresses) - 1 else 0.5
            if sock := _dial(address, self.port, (ends_at - time.monotonic()) * share):
                self._address = address
                _connections.add(self)
                sock.settimeout(max(exchange.deadline - time.monotonic(), 0.001))  # The handshake.
                return sock
        raise ConnectError


class _TlsConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _TlsPool(HTTPSConnectionPool):
    ConnectionCls = _TlsConnection


class Adapter(HTTPAdapter):
    """Sends the current exchange. Unlike a Session it has no cookies, proxies or redirects."""

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs, ssl_context=_tls_context())
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _TlsPool}

    def get_connection_with_tls_context(self, *_: Any, **__: Any) -> HTTPConnectionPool:
        url = current.get().url
        return self.poolmanager.connection_from_host(url.host, url.port, url.scheme)

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The shared context verifies. The stock method reloads the CA bundle per connection."""

    def request_url(self, *_: Any, **__: Any) -> str:
        return "/"

    def build_response(self, _: Any, raw: Any) -> Any:
        """urllib3's own response. The stock method copies its headers and parses its cookies."""
        return raw

    def post(self, headers: Mapping[str, str], body: bytes) -> HTTPResponse:
        """Returns once the status and headers have arrived."""
        exchange = current.get()
        # Filled in by hand, because preparing a request rewrites its URL.
        request = PreparedRequest()
        request.method, request.url, request.body = "POST", exchange.url.text, body
        request.headers = cast("Any", {**headers, "Content-Length": str(len(body))})
        return cast("HTTPResponse", self.send(request, timeout=exchange.seconds_left()))


@cache
def adapter() -> Adapter:
    return Adapter(pool_connections=MAX_SIDE_BY_SIDE, pool_maxsize=MAX_SIDE_BY_SIDE)


def trim_pools() -> None:
    """Call between batches, so that idle connections cannot use up the file descriptors."""
    if sum(not connection.is_closed for connection in list(_connections)) > _MAX_KEPT_SOCKETS:
        adapter().close()


def _dial(address: str, port: int, timeout: float) -> socket.socket | None:
    sock = None
    try:
        sock = _Socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(max(timeout, 0.001))
        sock.connect((address, port))
    except OSError as error:
        if sock:
            sock.close()
        if error.errno in _OUR_OWN_ERRNOS:
            raise OutOfResourcesError from error
        return None
    return sock


def _tls_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    context.sslsocket_class = _TlsSocket
    context.load_verify_locations(certifi.where())
    if extra := settings.config().trusted_certificates:
        context.load_verify_locations(cadata=extra)
    return context
