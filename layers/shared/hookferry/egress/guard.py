"""The address guard: resolve a URL's host, and refuse it unless every address is public."""

import socket
import threading
from concurrent.futures import Future

from hookferry import settings
from hookferry.core import addresses
from hookferry.core.attempts import Error
from hookferry.core.urls import Url, UrlError, check_name, parse_url

_SAVING_TIMEOUT_SECONDS = 5


class RefusedError(UrlError):
    def __init__(self, error: Error, detail: str) -> None:
        super().__init__(detail)
        self.error: Error = error


class Guard:
    """Checks the URLs of one batch of attempts, which share a lookup per host."""

    def __init__(self) -> None:
        self._lookups: dict[tuple[str, str], Future[list[str]]] = {}
        self._lock = threading.Lock()

    def addresses(self, url: Url, timeout: float) -> list[str]:
        """The addresses that a request may be sent to, best first. Raises RefusedError."""
        try:
            return self._lookup(url).result(timeout)
        except OSError as error:  # TimeoutError is one.
            raise RefusedError("dns", f"{url.host} does not resolve to an address") from error

    def _lookup(self, url: Url) -> Future[list[str]]:
        origin = url.scheme, url.host
        with self._lock:
            if origin not in self._lookups:
                lookup = self._lookups[origin] = Future()
                # getaddrinfo has no timeout, so it gets a thread that can be left behind.
                threading.Thread(target=_settle, args=(lookup, url), daemon=True).start()
            return self._lookups[origin]


def checked_url(typed: str) -> Url:
    """A URL that is fit to save. Raises UrlError."""
    url = parse_url(typed)
    Guard().addresses(url, _SAVING_TIMEOUT_SECONDS)
    return url


def resolve(host: str) -> list[str]:
    return [str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _settle(lookup: Future[list[str]], url: Url) -> None:
    try:
        lookup.set_result(_public_addresses(url))
    except Exception as error:
        lookup.set_exception(error)


def _public_addresses(url: Url) -> list[str]:
    allow_loopback = settings.environment().hookferry_allow_loopback
    try:
        check_name(url, allow_loopback=allow_loopback)
    except UrlError as error:
        raise RefusedError("blocked_address", str(error)) from error
    allowed = settings.config().allowed_networks + (addresses.LOOPBACK if allow_loopback else ())
    found = [url.host] if url.host_is_address else resolve(url.host)
    for address in found:
        if kind := addresses.refusal(address, allowed):
            detail = f"{url.host} leads to a {kind} address. It must be reachable publicly"
            raise RefusedError("blocked_address", detail)
    # IPv4 first: outside a VPC, a function has no IPv6.
    return sorted(dict.fromkeys(found), key=lambda address: ":" in address)
