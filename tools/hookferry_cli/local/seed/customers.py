"""A workspace of the demo or the sample history, whose webhooks have receivers on loopback."""

import json
import random
import time
from contextlib import ExitStack
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from wsgiref.types import WSGIApplication

from werkzeug import Request, Response

from hookferry.config import settings
from hookferry_cli.local.listener import Arrival, Listener
from hookferry_cli.local.seed.catalogue import types_to_publish
from hookferry_cli.local.serving import serving
from hookferry_cli.local.stack import LocalStack
from hookferry_client import Client, api_path

_SESSION_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class SampleWebhook:
    path: str
    profile: str
    listener: Listener


class Customer:
    def __init__(
        self, stack: LocalStack, receivers: ExitStack, workspace: str, name: str, places: int
    ) -> None:
        self._stack, self._receivers, self._id = stack, receivers, workspace
        self._types = types_to_publish()
        self.path = api_path("workspaces", workspace)
        self.operator = Client(stack.url, stack.operator_key)
        if self.operator.request("PUT", self.path, {"name": name})["webhook_limit"] < places:
            self.operator.request("PUT", self.path, {"max_webhooks": places})
        self.sign_in("staff_1", "owner")

    def sign_in(self, user_id: str, role: str) -> None:
        """What follows is this user's doing."""
        user = {"user_id": user_id, "role": role, "ttl_seconds": _SESSION_SECONDS}
        session = self.operator.request("POST", f"{self.path}/sessions", user)
        self.user = Client(self._stack.url, session["token"])

    def webhook(
        self, description: str, path: str, events: list[str], **fields: Any
    ) -> SampleWebhook:
        config = settings.config()
        profile = config.profile(fields.get("profile", config.default_profile))
        listener = Listener(profile, "", _take_a_moment)
        url = self._receivers.enter_context(serving(_answering_in_words(listener))) + path
        body = {"url": url, "events": events, "description": description, **fields}
        made = self.user.request("POST", f"{self.path}/webhooks", body)
        listener.key = made["public_key"] or made["secret"]
        return SampleWebhook(f"{self.path}/webhooks/{made['id']}", made["profile"], listener)

    def oauth2(self) -> dict[str, Any]:
        """A webhook's `auth`, with its token server running."""
        token = {"access_token": "sample-token", "token_type": "Bearer", "expires_in": 3600}
        server = serving(Response(json.dumps(token), mimetype="application/json"))
        return {
            "type": "oauth2",
            "token_url": f"{self._receivers.enter_context(server)}/oauth/token",
            "client_id": "sample-client",
            "client_secret": "sample-client-secret",
            "scopes": ["webhooks.write"],
        }

    def event(self, event_type: str, order: int, **fields: Any) -> dict[str, Any]:
        return {
            "workspace": self._id,
            "type": event_type,
            "data": self._types[event_type].example,
            "tags": [f"order:{order}"],
            "ordering_key": f"order:{order}",
            **fields,
        }

    def publish(self, *events: dict[str, Any]) -> None:
        self.operator.request("POST", "/v1/events/batch", {"events": events})
        self._stack.drain()

    def failed(self, hook: SampleWebhook) -> list[str]:
        """The ids of the deliveries that have had a failure, newest first."""
        attempts = self.user.request("GET", f"{hook.path}/attempts?status=failed")["items"]
        return list(dict.fromkeys(attempt["delivery_id"] for attempt in attempts))

    def retry(self, hook: SampleWebhook, delivery_ids: list[str]) -> None:
        for delivery_id in delivery_ids:
            path = f"{hook.path}/deliveries/{delivery_id}"
            if self.user.request("GET", path)["state"] in ("failed", "retrying"):
                self.user.request("POST", f"{path}/redeliver")
                self._stack.drain()


def _take_a_moment(_arrival: Arrival) -> None:
    time.sleep(0.01 + 0.09 * random.random() ** 3)  # noqa: S311


def _answering_in_words(listener: Listener) -> WSGIApplication:
    """The listener's own body is its verdict on the signature, which reads oddly under a 500."""

    @Request.application
    def answer(request: Request) -> Response:
        status = HTTPStatus(Response.from_app(listener, request.environ).status_code)
        return Response(json.dumps({"status": status.phrase}), status, mimetype="application/json")

    return answer
