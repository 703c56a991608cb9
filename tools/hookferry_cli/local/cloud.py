"""moto in AWS's place, holding the template's table, bucket, queues and secrets."""

import json
import re
import secrets
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import boto3
from moto.core.base_backend import BackendDict
from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.dynamodb.models import dynamodb_backends
from moto.dynamodb.models.utilities import dynamo_to_dict
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.ses.models import ses_backends
from moto.sqs.models import sqs_backends
from werkzeug import Request, Response

from hookferry.platform import clock
from hookferry.platform.items import Item
from hookferry_cli.local import moto_patches, trust
from hookferry_cli.local.template import Template

REGION = "us-east-1"
ACCESS_KEY = "local"

_OUR_SIGNATURE = re.compile(rf"Credential={ACCESS_KEY}/\d+/{REGION}/")
_TABLE_PROPERTIES = ("AttributeDefinitions", "BillingMode", "GlobalSecondaryIndexes", "KeySchema")


@dataclass(frozen=True)
class SentMail:
    sender: str
    recipients: list[str]
    subject: str
    text: str


class _Writes(list[tuple[int, Any, Any]]):
    """Takes the place of moto's stream, which needs its Lambda and never forgets a record."""

    def add(self, before: Any, after: Any) -> None:
        self.append((clock.now(), before, after))


class Moto:
    """moto as a WSGI application. It is not thread-safe, so it answers one request at a time."""

    def __init__(self) -> None:
        moto_patches.apply()
        self._lock = threading.Lock()
        self.message_sent = threading.Condition()
        """Pollers wait on this, because a long poll would block every other request."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        target = environ.get("HTTP_X_AMZ_TARGET", "")
        is_ours = _OUR_SIGNATURE.search(environ.get("HTTP_AUTHORIZATION", ""))
        if is_ours and target.partition(".")[0] in moto_patches.HANDLERS:
            request = Request(environ)
            status, headers, body = self.answer(target, request.get_data(), request.url)
            return Response(body, status, headers)(environ, start_response)
        with self._lock:
            answer = list((trust.denial(environ) or _dispatcher())(environ, start_response))
        self._wake_pollers(target)
        return answer

    def answer(self, target: str, body: bytes, url: str) -> tuple[int, Any, bytes]:
        """The status, headers and body for a call to the stack's own DynamoDB or SQS."""
        with self._lock:
            answer = moto_patches.answer_unrouted(target, body, url, REGION)
        self._wake_pollers(target)
        return answer

    def _wake_pollers(self, target: str) -> None:
        if ".SendMessage" in target:
            with self.message_sent:
                self.message_sent.notify_all()

    def has_messages(self, queue: str) -> bool:
        """Whether any is visible. Most polls would find none, and this costs far less than one."""
        with self._lock:
            found = sqs_backends[DEFAULT_ACCOUNT_ID][REGION].queues.get(queue)
            return bool(found and found.messages)

    def sent_mail(self) -> list[SentMail]:
        with self._lock:
            return [
                SentMail(sent.source, sent.destinations["ToAddresses"], sent.subject, sent.body)
                for sent in ses_backends[DEFAULT_ACCOUNT_ID][REGION].sent_messages
            ]

    def take_writes(self, table: str) -> list[tuple[int, Item | None, Item | None]]:
        """Each write since the last call: its time, and the item before and after it."""
        with self._lock:
            writes = _moto_table(table).stream_shard
            taken = [(at, _item(before), _item(after)) for at, before, after in writes]
            writes.clear()
        return taken

    def forget_everything(self) -> None:
        with self._lock:
            BackendDict.reset()


@cache
def _dispatcher() -> DomainDispatcherApplication:
    return DomainDispatcherApplication(create_backend_app)


def _moto_table(name: str) -> Any:
    return dynamodb_backends[DEFAULT_ACCOUNT_ID][REGION].tables[name]


def _item(stored: Any) -> Item | None:
    return None if stored is None else dynamo_to_dict(stored)["Attributes"]


def provision(template: Template) -> None:
    """Create the resources that the functions use, and give the template their names."""
    _create_tables(template)
    _create_buckets(template)
    _create_queues(template)
    _create_secrets(template)
    if sender := template.values["MailSender"]:
        boto3.client("ses").verify_email_identity(EmailAddress=sender)


def _create_tables(template: Template) -> None:
    dynamodb = boto3.client("dynamodb")
    for name, properties in template.resources("AWS::DynamoDB::Table").items():
        table = dynamodb.create_table(
            TableName=name, **{key: properties[key] for key in _TABLE_PROPERTIES}
        )
        template.values |= {name: name, f"{name}.Arn": table["TableDescription"]["TableArn"]}
        if "StreamSpecification" in properties:
            _moto_table(name).stream_shard = _Writes()


def _create_buckets(template: Template) -> None:
    s3 = boto3.client("s3")
    for name, properties in template.resources("AWS::S3::Bucket").items():
        bucket, versioning = name.lower(), properties["VersioningConfiguration"]
        s3.create_bucket(Bucket=bucket)
        s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration=versioning)
        template.values |= {name: bucket, f"{name}.Arn": f"arn:aws:s3:::{bucket}"}


def _create_queues(template: Template) -> None:
    sqs = boto3.client("sqs")
    queues = template.resources("AWS::SQS::Queue")
    for name in sorted(queues, key=lambda name: "RedrivePolicy" in queues[name]):
        attributes = {
            key: json.dumps(value) for key, value in template.resolve(queues[name]).items()
        }
        template.values |= {
            name: sqs.create_queue(QueueName=name, Attributes=attributes)["QueueUrl"],
            f"{name}.Arn": f"arn:aws:sqs:{REGION}:{DEFAULT_ACCOUNT_ID}:{name}",
        }


def _create_secrets(template: Template) -> None:
    manager = boto3.client("secretsmanager")
    for name, properties in template.resources("AWS::SecretsManager::Secret").items():
        recipe: dict[str, Any] = properties["GenerateSecretString"]
        generated = {recipe["GenerateStringKey"]: secrets.token_hex(recipe["PasswordLength"] // 2)}
        value = json.dumps(json.loads(recipe["SecretStringTemplate"]) | generated)
        template.values[name] = manager.create_secret(Name=name, SecretString=value)["ARN"]
