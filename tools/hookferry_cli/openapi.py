"""Generates the OpenAPI file from the handlers. `make openapi` writes it."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from hookferry import __version__
from hookferry.api import problems
from hookferry.api.auth import Access
from hookferry.api.fields import ID_PATTERN
from hookferry.api.resolver import Api, Endpoint
from hookferry_cli.local.runtime import load_handler
from hookferry_cli.local.template import Template
from hookferry_cli.project import project_root

Json = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_RESOLVERS_OWN_SCHEMAS = ("HTTPValidationError", "ValidationError")
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "schema": {"type": "string", "pattern": ID_PATTERN},
}
_HEALTH = {
    "summary": "Check that the API answers",
    "operationId": "health",
    "tags": ["dashboard"],
    "security": [],
    "responses": {"200": {"description": "Success", "content": {"application/json": {}}}},
}


def path() -> Path:
    return project_root() / "functions" / "dashboard" / "openapi.json"


def generate() -> str:
    paths: dict[str, Json] = {"/health": {"get": _HEALTH}}
    schemas: Json = {}
    problem = _register(problems.ProblemOut, schemas)
    for name, api in _apis().items():
        own = json.loads(api.get_openapi_json_schema())
        _merge(schemas, own["components"]["schemas"])
        for route_key, endpoint in api.endpoints.items():
            method, route = route_key.lower().split(" ")
            operation = own["paths"][route][method] | {"tags": [name]}
            paths.setdefault(route, {})[method] = _completed(operation, route, endpoint, schemas)
    document = {
        "openapi": "3.1.0",
        "info": {"title": "hookferry", "version": __version__},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
            "responses": {
                "Problem": {
                    "description": "A stable `code`, and a `detail` that says what to do.",
                    "content": {problems.CONTENT_TYPE: {"schema": problem}},
                }
            },
            "schemas": dict(sorted(schemas.items())),
        },
    }
    return json.dumps(document, indent=1) + "\n"


def _apis() -> dict[str, Api]:
    apis = {}
    for function in Template(project_root() / "template.yaml").functions.values():
        handler = load_handler(str(function.code_dir), function.handler)
        if api := getattr(handler, "__self__", None):
            apis[function.name] = api
    return apis


def _completed(operation: Json, route: str, endpoint: Endpoint, schemas: Json) -> Json:
    """Add what the gate does, of which the resolver knows nothing."""
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"\{(\w+)\}", route)
    ]
    operation["parameters"] = in_path + operation.get("parameters", [])
    if endpoint.access is Access.PUBLISH:
        operation["parameters"].append(_IDEMPOTENCY_KEY)
    if endpoint.raw_body:
        content = {"application/json": {"schema": _register(endpoint.raw_body, schemas)}}
        operation["requestBody"] = {"required": True, "content": content}
    successes = {code: spec for code, spec in operation["responses"].items() if code < "300"}
    if endpoint.status == 204:
        successes = {"204": {"description": "Success"}}
    problem = {"$ref": "#/components/responses/Problem"}
    operation["responses"] = successes | {"4XX": problem, "5XX": problem}
    if endpoint.access is Access.PUBLIC:
        return operation | {"security": []}
    return operation | {"x-needs-one-of": list(endpoint.access.value)}


def _register(model: type[BaseModel], schemas: Json) -> Json:
    schema = model.model_json_schema(ref_template=_SCHEMAS + "{model}")
    nested = schema.pop("$defs", {})
    for name, definition in (nested | {model.__name__: schema}).items():
        schemas.setdefault(name, definition)
    return {"$ref": _SCHEMAS + model.__name__}


def _merge(schemas: Json, more: Json) -> None:
    schemas |= {name: schema for name, schema in more.items() if name not in _RESOLVERS_OWN_SCHEMAS}


if __name__ == "__main__":
    path().write_text(generate(), "utf-8")
