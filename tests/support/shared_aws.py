"""One moto for all of a process's tests, and boto3 clients that call it without a socket."""

import io
import os
from contextlib import contextmanager
from functools import cache, partial
from unittest import mock
from urllib.parse import unquote, urlsplit

import boto3
import botocore.session
from botocore.awsrequest import AWSResponse
from botocore.parsers import create_parser
from urllib3 import HTTPResponse

from hookferry_cli.local.cloud import Moto
from hookferry_cli.local.serving import serving

_KEPT = {"dynamodb", "sqs", "s3", "secretsmanager", "ses", "sts"}
"""The services that nearly every test uses."""


@contextmanager
def shared_aws():
    """Yields moto and its URL, at which other processes and other sessions' clients reach it."""
    moto, make_client = Moto(), boto3.client

    @cache
    def kept_client(service, **options):
        made = make_client(service, **options)
        if service in ("dynamodb", "sqs"):
            made._ruleset_resolver = None  # Each call would work out the same endpoint again.
            made.meta.events.register("before-call", partial(_answer_unsigned, moto, made))
        else:
            made.meta.events.register("before-send", partial(_answer, moto))
        return made

    def client(service, **options):
        url = os.getenv(f"AWS_ENDPOINT_URL_{service.upper()}") or os.getenv("AWS_ENDPOINT_URL")
        is_kept = service in _KEPT and url == endpoint
        return (kept_client if is_kept else make_client)(service, **options)

    with (
        serving(moto) as endpoint,
        mock.patch.object(boto3, "client", client),
        # Each new session would read the services' descriptions again.
        mock.patch.object(botocore.session, "create_loader", cache(botocore.session.create_loader)),
    ):
        yield moto, endpoint


def _answer_unsigned(moto, client, model, params, **_):
    """botocore still writes the request and parses the answer, and moto does the reverse."""
    target, url = params["headers"]["X-Amz-Target"], params["url"]
    status, headers, body = moto.answer(target, params["body"], url)
    response, parser = AWSResponse(url, status, headers, None), create_parser("json")
    answer, read_by_hooks = {"status_code": status, "headers": response.headers, "body": body}, {}
    client.meta.events.emit(
        f"before-parse.{model.service_model.service_name}.{model.name}",
        operation_model=model,
        response_dict=answer,
        customized_response_dict=read_by_hooks,
    )
    parsed = parser.parse(answer, model.output_shape) | read_by_hooks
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
