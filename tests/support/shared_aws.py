"""One moto for all of a process's tests, and boto3 clients that call it without a socket."""

import io
import marshal
import os
from contextlib import contextmanager, suppress
from functools import cache, partial
from unittest import mock
from urllib.parse import unquote, urlsplit

import boto3
import botocore.session
from botocore import xform_name
from botocore.awsrequest import AWSResponse
from botocore.client import BaseClient
from botocore.parsers import create_parser
from moto.core.exceptions import ServiceException
from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.dynamodb.responses import DynamoHandler
from urllib3 import HTTPResponse
from werkzeug.exceptions import HTTPException

from hookferry_cli.local.cloud import REGION, Moto
from hookferry_cli.local.serving import serving

_KEPT = {"dynamodb", "sqs", "s3", "secretsmanager", "ses", "sts"}
"""The services that nearly every test uses."""
_ON_ITEMS = {
    *("GetItem", "PutItem", "UpdateItem", "DeleteItem", "Query"),
    *("BatchGetItem", "BatchWriteItem", "TransactWriteItems"),
}


@contextmanager
def shared_aws():
    """Yields moto and its URL, at which other processes and other sessions' clients reach it."""
    moto, make_client, make_call = Moto(), boto3.client, BaseClient._make_api_call
    kept = set()

    @cache
    def kept_client(service, **options):
        made = make_client(service, **options)
        if service in ("dynamodb", "sqs"):
            made._ruleset_resolver = None  # Each call would work out the same endpoint again.
            made.meta.events.register("before-call", partial(_answer_unsigned, moto))
        else:
            made.meta.events.register("before-send", partial(_answer, moto))
        kept.add(made)
        return made

    def call(client, operation, request):
        if operation in _ON_ITEMS and client in kept:
            # A refusal changes nothing, so it can be repeated for botocore to make its exception.
            with suppress(ServiceException, HTTPException):
                return _answer_unwritten(moto, client, operation, request)
        return make_call(client, operation, request)

    def client(service, **options):
        url = os.getenv(f"AWS_ENDPOINT_URL_{service.upper()}") or os.getenv("AWS_ENDPOINT_URL")
        is_kept = service in _KEPT and url == endpoint
        return (kept_client if is_kept else make_client)(service, **options)

    with (
        serving(moto) as endpoint,
        mock.patch.object(boto3, "client", client),
        mock.patch.object(BaseClient, "_make_api_call", call),
        # Each new session would read the services' descriptions again.
        mock.patch.object(botocore.session, "create_loader", cache(botocore.session.create_loader)),
    ):
        yield moto, endpoint


def _answer_unwritten(moto, client, operation, request):
    """With no JSON in between. Writing and reading that takes longer than moto's own work."""
    handler, own_copy = DynamoHandler(), marshal.loads(marshal.dumps(request))
    vars(handler).update(
        params=own_copy, body=own_copy, current_account=DEFAULT_ACCOUNT_ID, region=REGION
    )
    with moto._lock:
        answer = getattr(handler, xform_name(operation))().result or {}
    members = client.meta.service_model.operation_model(operation).output_shape.members
    return {name: answer[name] for name in members if answer.get(name) is not None}


def _answer_unsigned(moto, model, params, **_):
    """botocore still writes the request and parses the answer, and moto does the reverse."""
    target, url = params["headers"]["X-Amz-Target"], params["url"]
    status, headers, body = moto.answer(target, params["body"], url)
    response, parser = AWSResponse(url, status, headers, None), create_parser("json")
    answer = {"status_code": status, "headers": response.headers, "body": body}
    parsed = parser.parse(answer, model.output_shape)
    if status >= 300:
        error = parsed["Error"]
        shape = model.service_model.shape_for_error_code(error.get("QueryErrorCode", error["Code"]))
        parsed |= parser.parse(answer, shape) if shape else {}
    return response, parsed


def _answer(application, request, **_):
    started = []
    body = b"".join(application(_environ(request), lambda *line: started.extend(line)))
    status, headers = started
    raw = HTTPResponse(io.BytesIO(body), preload_content=False)
    return AWSResponse(request.url, int(status[:3]), headers, raw)


def _environ(request):
    url = urlsplit(request.url)
    body = request.body.read() if hasattr(request.body, "read") else request.body or b""
    body = body.encode() if isinstance(body, str) else body
    headers = {
        f"HTTP_{name.upper().replace('-', '_')}": text.decode() if type(text) is bytes else text
        for name, text in request.headers.items()
    }
    return {
        "CONTENT_TYPE": headers.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": headers.pop("HTTP_CONTENT_LENGTH", "0"),
        "HTTP_HOST": url.netloc,
        "REQUEST_METHOD": request.method,
        "RAW_URI": request.url,
        "PATH_INFO": unquote(url.path, "latin-1"),
        "QUERY_STRING": url.query,
        "wsgi.url_scheme": url.scheme,
        "wsgi.input": io.BytesIO(body),
        **headers,
    }
