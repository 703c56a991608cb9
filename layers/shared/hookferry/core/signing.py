"""Secrets and signatures, for any format."""

import base64
import hashlib
import hmac
import re
import secrets
from collections.abc import Sequence
from typing import Literal

from hookferry.core.profiles import Format

TOLERANCE_SECONDS = 300
WHSEC = "whsec_"

Verdict = Literal["ok", "signature_mismatch", "timestamp_missing", "timestamp_out_of_tolerance"]


def new_secret(format_: Format) -> str:
    if format_.secret == "whsec":
        return WHSEC + base64.b64encode(secrets.token_bytes(32)).decode()
    return secrets.token_hex(16)


def key_of(format_: Format, secret: str) -> bytes:
    """The HMAC key. Raises ValueError, without quoting the secret, if it has the wrong form."""
    if format_.secret == "text":
        return secret.encode()
    stray, found, encoded = secret.partition(WHSEC)
    if found and stray:
        raise ValueError(f"has the stray prefix {stray[:8]!r}. It must start with {WHSEC}")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        key = b""
    if not key:
        raise ValueError(f"must be {WHSEC} followed by base64")
    return key


def sign(
    format_: Format, signing_secrets: Sequence[str], wire_id: str, timestamp: int, body: bytes
) -> str:
    """The value of the signature header."""
    prefix = format_.signed.format(id=wire_id, timestamp=timestamp).encode()
    signatures = []
    for secret in signing_secrets:
        mac = hmac.new(key_of(format_, secret), prefix, hashlib.sha256)
        mac.update(body)
        raw = mac.digest()
        digest = raw.hex() if format_.digest == "hex" else base64.b64encode(raw).decode()
        signatures.append(format_.signature.format(digest=digest, timestamp=timestamp))
    return " ".join(signatures)


def timestamp_in(format_: Format, signature: str) -> int | None:
    """The timestamp inside a signature header, for a format that puts it there."""
    before, found, _ = format_.signature.partition("{timestamp}")
    match = re.match(re.escape(before) + "([0-9]{1,15})", signature) if found else None
    return int(match[1]) if match else None


def verify(
    format_: Format,
    signing_secrets: Sequence[str],
    *,
    signature: str,
    wire_id: str,
    timestamp: int | None,
    body: bytes,
    now_seconds: int,
) -> Verdict:
    timestamp = timestamp_in(format_, signature) or timestamp
    if timestamp is None and format_.signs("timestamp"):
        return "timestamp_missing"
    expected = sign(format_, signing_secrets, wire_id, timestamp or 0, body).split(" ")
    offered = signature.split(" ") if format_.several_signatures else [signature]
    if not any(hmac.compare_digest(a.encode(), b.encode()) for a in expected for b in offered):
        return "signature_mismatch"
    if format_.signs("timestamp") and abs(now_seconds - (timestamp or 0)) > TOLERANCE_SECONDS:
        return "timestamp_out_of_tolerance"
    return "ok"


def tolerance_seconds(format_: Format) -> int | None:
    return TOLERANCE_SECONDS if format_.signs("timestamp") else None
