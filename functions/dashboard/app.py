"""The routes that need no credential and no table."""

import json
from pathlib import Path
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from hookferry import __version__, settings


def handler(event: dict[str, Any], _context: LambdaContext) -> dict[str, Any]:
    if event["routeKey"] == "GET /openapi.json":
        return _json((Path(__file__).parent / "openapi.json").read_text("utf-8"))
    settings.config()
    return _json(json.dumps({"status": "ok", "version": __version__}))


def _json(body: str) -> dict[str, Any]:
    return {"statusCode": 200, "headers": {"Content-Type": "application/json"}, "body": body}
