"""The only code that knows Secrets Manager: the operator key, and the master keys that encrypt."""

import hashlib
import hmac
import math
import secrets
import time
from contextlib import suppress
from functools import cache
from typing import Any

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from hookferry.platform import aws, clock
from hookferry.platform.environment import environment
from hookferry.platform.records import Record

CACHE_SECONDS = 60
RECHECK_SECONDS = 1
"""How soon an unknown operator token may cause another read. It bounds what guessing costs."""

_NONCE_BYTES = 12


class Sealed(Record, frozen=True, kw_only=True):
    key_id: str
    nonce: bytes
    ciphertext: bytes


class _Secret:
    """A JSON secret, read again once the copy is older than its user will accept."""

    def __init__(self, arn: str) -> None:
        self._arn = arn
        self._value: dict[str, Any] = {}
        self._read_at = 0.0

    def read(self, max_age: float = CACHE_SECONDS) -> dict[str, Any]:
        if not 0 <= time.time() - self._read_at < max_age:
            answer = aws.client("secretsmanager").get_secret_value(SecretId=self._arn)
            self._value, self._read_at = msgspec.json.decode(answer["SecretString"]), time.time()
        return self._value

    def write(self, value: dict[str, Any]) -> None:
        text = msgspec.json.encode(value).decode()
        aws.client("secretsmanager").put_secret_value(SecretId=self._arn, SecretString=text)
        self._value, self._read_at = value, time.time()


@cache
def _operator_keys() -> _Secret:
    """Holds `key`, and after a rotation `old_key`, `old_key_until` and `first_key_until`."""
    return _Secret(environment().operator_key_arn)


@cache
def _master_keys() -> _Secret:
    """Holds every master key under its id, and the id of the `current` one."""
    return _Secret(environment().master_key_arn)


def hash_token(token: str) -> str:
    # A token is long and random, so a fast hash with no salt is enough.
    return hashlib.sha256(token.encode()).hexdigest()


def has_operator_key(token_hash: str) -> bool:
    """Whether an operator key with this SHA-256 works."""
    return _opens(token_hash, CACHE_SECONDS) or _opens(token_hash, RECHECK_SECONDS)


def _opens(token_hash: str, max_age: float) -> bool:
    stored = _operator_keys().read(max_age)
    keys = [stored["key"]]
    if clock.now() < stored.get("old_key_until", 0):
        keys.append(stored["old_key"])
    return any(hmac.compare_digest(token_hash, hash_token(key)) for key in keys)


def has_first_operator_key() -> bool:
    """Whether the key that the stack was made with, or upgraded from 0.1 with, still works."""
    return bool(clock.now() < _operator_keys().read().get("first_key_until", math.inf))


def rotate_operator_key(overlap: int) -> str:
    """Make a new operator key. The old one works for `overlap` more."""
    stored = _operator_keys().read(max_age=0)
    key, until = secrets.token_hex(24), clock.now() + overlap
    ends = {
        "old_key_until": until,
        "first_key_until": min(stored.get("first_key_until", until), until),
    }
    _operator_keys().write({"key": key, "old_key": stored["key"], **ends})
    return key


def add_master_key() -> str:
    """Make a new master key the current one. The old ones stay, because backups need them."""
    keys = _master_keys().read(max_age=0)
    key_id = f"key{len(keys)}"
    _master_keys().write(keys | {key_id: secrets.token_hex(32), "current": key_id})
    return key_id


def adopt_master_keys(secret_arn: str) -> None:
    """Add another stack's master keys to ours, so that its rows open here."""
    keys, theirs = _master_keys().read(max_age=0), _Secret(secret_arn).read()
    missing = [key for key in _materials(theirs) if key not in keys.values()]
    if missing:
        _master_keys().write(keys | {f"key{n}": key for n, key in enumerate(missing, len(keys))})


def seal(plain: bytes, owner: bytes) -> Sealed:
    """`owner` binds the ciphertext to its row, so that a copy in another does not open."""
    keys, nonce = _master_keys().read(), secrets.token_bytes(_NONCE_BYTES)
    ciphertext = _cipher(keys[keys["current"]]).encrypt(nonce, plain, owner)
    return Sealed(key_id=keys["current"], nonce=nonce, ciphertext=ciphertext)


def unseal(sealed: Sealed, owner: bytes) -> bytes:
    """Every stack has a `key1`, so an id says only which key to try first.

    The secret is read again only when no key in hand fits. Raises InvalidTag if none does then.
    """
    for max_age in (math.inf, 0):
        for material in _materials(_master_keys().read(max_age), first=sealed.key_id):
            with suppress(InvalidTag):
                return _cipher(material).decrypt(sealed.nonce, sealed.ciphertext, owner)
    raise InvalidTag(f"No master key opens this, which was encrypted under {sealed.key_id}.")


def _materials(keys: dict[str, Any], first: str = "") -> list[str]:
    return [keys[id_] for id_ in sorted(keys, key=lambda id_: id_ != first) if id_ != "current"]


@cache
def _cipher(material: str) -> AESGCM:
    return AESGCM(hashlib.sha256(material.encode()).digest())
