"""The loop that takes a poll webhook's messages."""

from __future__ import annotations

import inspect
import logging
import threading
from collections.abc import Callable
from time import monotonic
from typing import TYPE_CHECKING

from hookferry_client.errors import ClientError, UnavailableError
from hookferry_client.routes import Routes
from hookferry_client.transport import pause_after

if TYPE_CHECKING:
    from hookferry_client.models import MessageOut

_FRESH_SECONDS = 30
"""Messages not handled by then are fetched again, as a signature lasts only five minutes."""

_log = logging.getLogger("hookferry_client")


class Poller:
    def __init__(
        self, client: Routes, workspace: str, webhook: str, stop: threading.Event, limit: int
    ) -> None:
        self._client = client
        self._webhook = workspace, webhook
        self._stop = stop
        self._limit = limit
        self._finished: list[str] = []
        """What the handler has finished, and the API does not know of yet."""

    def run(self, handler: Callable[[MessageOut], object], longest_pause: float) -> None:
        idle_rounds = 0
        try:
            while not self._stop.is_set():
                if messages := self._next_messages():
                    idle_rounds = 0
                    self._handle(messages, handler)
                else:
                    idle_rounds += 1
                    self._stop.wait(pause_after(idle_rounds, longest_pause))
        finally:
            try:
                self._acknowledge()
            except ClientError as error:  # It must not hide the error that ended the loop.
                _log.warning("%d handled messages may come again. %s", len(self._finished), error)

    def _next_messages(self) -> list[MessageOut]:
        try:
            self._acknowledge()
            return self._client.list_messages(*self._webhook, limit=self._limit)["items"]
        except UnavailableError as error:
            _log.warning("Polling goes on after a failure. %s", error)
            return []

    def _handle(self, messages: list[MessageOut], handler: Callable[[MessageOut], object]) -> None:
        stale_at = monotonic() + _FRESH_SECONDS
        for message in messages:
            if self._stop.is_set() or monotonic() > stale_at:
                return
            message_id = message["id"]  # The handler may change the message.
            if inspect.iscoroutine(result := handler(message)):
                result.close()
                raise TypeError("The handler must finish before it returns, so it cannot be async.")
            self._finished.append(message_id)

    def _acknowledge(self) -> None:
        if self._finished:
            self._client.acknowledge_messages(*self._webhook, ids=self._finished)
            self._finished = []
