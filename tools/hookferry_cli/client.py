"""A client for the HTTP API."""

from typing import Any

import requests

from hookferry_cli.terminal import CommandError


class Client:
    def __init__(self, url: str, token: str) -> None:
        self._url = url
        self._token = token

    def request(self, method: str, path: str, body: Any = None) -> Any:
        headers = {"Authorization": f"Bearer {self._token}"}
        answer = requests.request(method, self._url + path, json=body, headers=headers, timeout=35)
        if not answer.ok:
            raise CommandError(f"{method} {path} answered {answer.status_code}: {answer.text}")
        return answer.json() if answer.content else None
