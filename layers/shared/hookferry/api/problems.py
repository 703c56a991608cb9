"""The one place where an error becomes an HTTP answer."""

import json
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from itertools import islice
from typing import Any

from aws_lambda_powertools.event_handler import Response
from aws_lambda_powertools.event_handler.openapi.exceptions import RequestValidationError
from pydantic import BaseModel

from hookferry import aws
from hookferry.core.errors import Problem, invalid_fields
from hookferry.store.table import BusyError
from hookferry.telemetry import logger

CONTENT_TYPE = "application/problem+json"

STATUSES = {
    "invalid_json": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "dashboard_only": 403,
    "plan_required": 403,
    "not_found": 404,
    "already_delivered": 409,
    "attempts_exhausted": 409,
    "blocked": 409,
    "erased": 409,
    "exists": 409,
    "id_conflict": 409,
    "in_progress": 409,
    "webhook_disabled": 409,
    "webhook_limit": 409,
    "too_large": 413,
    "invalid": 422,
    "rate_limited": 429,
    "internal": 500,
    "unavailable": 503,
}

_MOST_FIELDS_NAMED = 20
_LONGEST_FIELD_NAME = 200
_PLAINER_MESSAGES = {
    "extra_forbidden": "unknown field",
    "missing": "required",
    "model_type": "must be a JSON object",
    "model_attributes_type": "must be a JSON object",
}


class FieldError(BaseModel):
    field: str
    detail: str


class ProblemOut(BaseModel):
    title: str
    status: int
    code: str
    detail: str
    errors: list[FieldError] | None = None


def describe(problem: Problem) -> ProblemOut:
    status = STATUSES[problem.code]
    return ProblemOut(
        title=HTTPStatus(status).phrase,
        status=status,
        code=problem.code,
        detail=problem.detail,
        errors=[FieldError(field=name, detail=why) for name, why in problem.fields.items()] or None,
    )


def response_for(error: Exception) -> Response[str]:
    described = describe(_as_problem(error))
    headers = {"WWW-Authenticate": "Bearer"} if described.status == 401 else {}
    body = json.dumps(described.model_dump(exclude_none=True))
    return Response(described.status, CONTENT_TYPE, body, headers)


def from_validation(errors: Iterable[Mapping[str, Any]], skip: int = 0) -> Problem:
    """Pydantic's errors as one problem. `skip` drops the start of each location, such as `body`."""
    fields: dict[str, str] = {}
    for error in islice(errors, _MOST_FIELDS_NAMED):
        name = ".".join(map(str, error["loc"][skip:]))[:_LONGEST_FIELD_NAME] or "body"
        message = _PLAINER_MESSAGES.get(error["type"], error["msg"]).removeprefix("Value error, ")
        fields.setdefault(name.removeprefix("query."), message)
    return invalid_fields(fields)


def _as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, RequestValidationError):
        return from_validation(error.errors(), skip=1)
    logger.error("Request failed", exc_info=error)
    if isinstance(error, (*aws.AWS_ERRORS, BusyError)):
        return Problem("unavailable", "A service that hookferry needs did not answer. Try again.")
    return Problem(
        "internal", "Something went wrong on our side. The function's log has the cause."
    )
