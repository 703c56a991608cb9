"""Spares moto the work that it would repeat on each request. No answer changes."""

import copy
import json
from collections import defaultdict
from functools import cache, lru_cache
from typing import Any

from moto import backends
from moto.core import responses
from moto.core.base_backend import AccountSpecificBackend
from moto.core.common_models import BaseModel
from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.core.parse import JSONParser
from moto.core.serialize import BaseJSONSerializer
from moto.core.utils import camelcase_to_underscores, get_service_model, method_names_from_class
from moto.dynamodb.comparisons import ConditionExpressionParser
from moto.dynamodb.models.table import Table
from moto.dynamodb.models.utilities import dynamo_json_dump
from moto.dynamodb.parsing.reserved_keywords import ReservedKeywords
from moto.dynamodb.responses import DynamoHandler
from moto.sqs import models as sqs_models
from moto.sqs.responses import SQSResponse

HANDLERS = {"DynamoDB_20120810": DynamoHandler, "AmazonSQS": SQSResponse}
"""By the first part of `X-Amz-Target`. Nearly all calls go to these two."""

_list_modules = backends.list_of_moto_modules
_list_regions = AccountSpecificBackend._generate_regions
_next_token = lru_cache(4096)(ConditionExpressionParser(None, None, None)._lex_one_node)
_query = Table.query
_serialize_map = BaseJSONSerializer._serialize_type_map
_regions: dict[str, list[str]] = {}


def apply() -> None:
    patches = (
        (backends, "list_of_moto_modules", cache(lambda: set(_list_modules()))),
        (responses, "method_names_from_class", cache(method_names_from_class)),
        (responses, "camelcase_to_underscores", cache(camelcase_to_underscores)),
        (sqs_models, "camelcase_to_underscores", cache(camelcase_to_underscores)),
        (ReservedKeywords, "KEYWORDS", frozenset(ReservedKeywords.get_reserved_keywords())),
        (BaseModel, "__new__", staticmethod(_untracked)),
        (AccountSpecificBackend, "_generate_regions", _regions_of),
        (BaseJSONSerializer, "_serialize_type_map", _serialize_item),
        (ConditionExpressionParser, "_lex_one_node", staticmethod(_next_token)),
        (Table, "__deepcopy__", _snapshot),
        (Table, "query", _query_partition),
    )
    for owner, name, replacement in patches:
        setattr(owner, name, replacement)


def answer_unrouted(target: str, body: bytes, url: str, region: str) -> tuple[int, Any, bytes]:
    """The status, headers and body for a call in the default account.

    Finding the handler, the operation and the account takes moto longer than most operations do.
    """
    prefix, _, operation = target.partition(".")
    handler: Any = HANDLERS[prefix]()
    model = get_service_model(handler.service_name).operation_model(operation)
    parser: Any = JSONParser(model, map_type=handler.PROTOCOL_PARSER_MAP_TYPE)
    vars(handler).update(
        params=parser.parse({"body": body}),
        current_account=DEFAULT_ACCOUNT_ID,
        region=region,
        uri=url,
        path="/",
        uri_match={},
        headers={"X-Amz-Target": target},
        response_headers={},
        _get_action=lambda: operation,
        determine_response_protocol=lambda _: "json",
    )
    status, headers, text = handler.call_action()
    return int(status), headers, text.encode()


def _untracked(model: Any, *_: Any, **__: Any) -> Any:
    """moto keeps every object that it ever made, for a page of its own."""
    return super(BaseModel, model).__new__(model)


def _regions_of(account: AccountSpecificBackend[Any], service: str) -> list[str]:
    if service not in _regions:
        _regions[service] = _list_regions(account, service)
    return _regions[service]


def _serialize_item(serializer: Any, into: Any, value: Any, shape: Any, key: str) -> None:
    """An attribute's value has one of ten members. moto looks for each under a dozen aliases."""
    if shape.value.name == "AttributeValue":
        into[key] = json.loads(dynamo_json_dump(value))
    else:
        _serialize_map(serializer, into, value, shape, key)


def _snapshot(table: Table, _memo: object) -> Table:
    """moto copies the whole table before a transaction. Ours only replace items, so share those."""
    snapshot = copy.copy(table)
    snapshot.items = defaultdict(dict, {pk: dict(items) for pk, items in table.items.items()})
    snapshot.stream_shard = copy.copy(table.stream_shard)
    return snapshot


def _query_partition(table: Any, hash_key: Any, *args: Any, **options: Any) -> Any:
    """moto sorts the whole table, picks the partition's items from it, and sorts those again."""
    if not table.has_range_key:
        return _query(table, hash_key, *args, **options)
    index_name = args[6]
    partitions = table.items.values() if index_name else [table.items.get(hash_key, {})]
    view = copy.copy(table)
    view.all_items = lambda: [item for partition in partitions for item in partition.values()]
    return _query(view, hash_key, *args, **options)
