"""How a record becomes an item: keys and what conditions need as attributes, the rest packed."""

import zlib
from functools import cache
from typing import Any, NamedTuple, TypeVar

import msgspec

from hookferry.core import clock, ids
from hookferry.core.records import Record
from hookferry.core.schedule import Schedule

FORMAT_VERSION = 1

VIEW_INDEX = "views"
DUE_INDEX = "due"

R = TypeVar("R", bound=Record)
Item = dict[str, Any]

# Text that most attempts contain, which takes a third off their size. Items of format 1 cannot be
# read without exactly these bytes.
_COMMON_TEXT = (
    b"cache-controlno-cachevaryAccept-Encodingstrict-transport-securitymax-age=31536000"
    b"x-request-idtransfer-encodingchunkedservernginxcloudflarecf-rayconnectionkeep-alive"
    b"content-typetext/html; charset=utf-8text/plaincontent-lengthdate GMT"
    b'X-Webhook-X-Lobsite-webhook-idwebhook-timestampwebhook-signature{"type":"","timestamp":"'
    b'https://webhooks.com/api/{"id":"","event":"","created_at":"20+00:00","data":'
    b"\xacContent-Type\xb0application/json\xaaUser-Agent\xb7LinkHarbor-Webhooks/1.0"
    b"\xb2X-LinkHarbor-Event\xb8X-LinkHarbor-Delivery-Id\xb6X-LinkHarbor-Timestamp"
    b"\xb6X-LinkHarbor-Signature\xd9Gsha256=\xbeX-LinkHarbor-Signature-Version\xa2v1"
)


class Key(NamedTuple):
    pk: str
    sk: str = "#"

    @classmethod
    def of(cls, item: Item) -> "Key":
        return cls(item["pk"]["S"], item["sk"]["S"])

    def attributes(self) -> Item:
        return {"pk": {"S": self.pk}, "sk": {"S": self.sk}}


class Place(NamedTuple):
    """Where a record is stored, which indexes list it, and until when."""

    key: Key
    view: Key | None = None
    schedule: Schedule | None = None
    event_type: str | None = None
    """Projected into the view index, so that a filter on it reads no rows."""
    expires_at: int | None = None


def to_item(record: Record, place: Place) -> Item:
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS, zdict=_COMMON_TEXT)
    packed = packer.compress(msgspec.msgpack.encode(record)) + packer.flush()
    item = place.key.attributes() | {"v": {"N": str(FORMAT_VERSION)}, "p": {"B": packed}}
    if place.view:
        item |= {"vp": {"S": place.view.pk}, "vs": {"S": place.view.sk}}
    if place.schedule:
        shard = ids.shard_of(place.key.sk)
        item |= {"dp": {"N": str(shard)}, "ds": {"N": str(place.schedule.check_at)}}
    if place.event_type:
        item["t"] = {"S": place.event_type}
    if place.expires_at is not None:
        item["ttl"] = seconds(place.expires_at)
    return item


def unpack(item: Item, model: type[R]) -> R:
    if item["v"]["N"] != str(FORMAT_VERSION):
        raise ValueError(f"An item has format {item['v']['N']}, which a newer release wrote.")
    record: R = _decoder(model).decode(inflate(item))
    return record


def inflate(item: Item) -> bytes:
    return zlib.decompressobj(wbits=-zlib.MAX_WBITS, zdict=_COMMON_TEXT).decompress(item["p"]["B"])


def live(item: Item | None, model: type[R]) -> R | None:
    """The item's record, unless it has expired: DynamoDB may take days to remove it."""
    if item is None or ("ttl" in item and int(item["ttl"]["N"]) * clock.SECOND <= clock.now()):
        return None
    return unpack(item, model)


def seconds(moment: int) -> Item:
    return {"N": str(moment // clock.SECOND)}


@cache
def _decoder(model: type[Record]) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(model)
