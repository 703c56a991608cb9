"""What the worker is measured against."""

import hashlib
import hmac
import json
import ssl
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import boto3
import requests
from requests.adapters import HTTPAdapter

from tests.support.billing import varied_json
from tests.support.receiver import authority


class _TrustingAdapter(HTTPAdapter):
    def init_poolmanager(self, *args, **kwargs):
        context = ssl.create_default_context()
        authority().configure_trust(context)
        super().init_poolmanager(*args, **kwargs, ssl_context=context)

    def cert_verify(self, *_):
        """The shared context verifies, as in the worker."""


class TextbookWorker:
    """One record after another: read the webhook, sign, POST on a keep-alive session, write."""

    def __init__(self, url):
        self._table = boto3.resource("dynamodb").Table("Table")
        self._table.put_item(
            Item={"pk": "textbook", "sk": "webhook", "url": url, "secret": "s" * 32}
        )
        self._session = requests.Session()
        self._session.trust_env = False
        self._session.mount("https://", _TrustingAdapter())
        self._record = json.dumps({"webhook": "webhook", "data": varied_json(1024)})

    def deliver(self, count):
        for _ in range(count):
            message = json.loads(self._record)
            webhook = self._table.get_item(Key={"pk": "textbook", "sk": message["webhook"]})["Item"]
            delivery_id, timestamp = str(uuid.uuid4()), str(int(time.time()))
            body = json.dumps({"id": delivery_id, "data": message["data"]}).encode()
            mac = hmac.new(webhook["secret"].encode(), timestamp.encode() + body, hashlib.sha256)
            headers = {"X-Timestamp": timestamp, "X-Signature": mac.hexdigest()}
            answer = self._session.post(webhook["url"], body, headers=headers, timeout=10)
            answer.raise_for_status()
            self._table.put_item(Item={"pk": "textbook", "sk": delivery_id, "answer": answer.text})


class BareLoop:
    """Prepare and send on a pooled adapter, a thread each, with no signing and no storage."""

    def __init__(self, url, threads):
        self._url = url
        self._adapter = _TrustingAdapter(pool_maxsize=threads)
        self._threads = ThreadPoolExecutor(threads)
        self._body = json.dumps(varied_json(1024), separators=(",", ":")).encode()

    def deliver(self, count):
        assert all(self._threads.map(self._post, range(count)))

    def _post(self, _):
        headers = {"Content-Type": "application/json"}
        request = requests.Request("POST", self._url, headers, data=self._body).prepare()
        answer = self._adapter.send(request, timeout=10)
        return answer.content and answer.ok
