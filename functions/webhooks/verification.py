"""Checks the signature of a request that a receiver got."""

from typing import Annotated

from pydantic import BaseModel, Field, WithJsonSchema

from hookferry import settings, vault
from hookferry.api.fields import Body, Label
from hookferry.core import clock, signing
from hookferry.core.errors import invalid
from hookferry.core.profiles import Profile
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import Workspace

_EXPLANATIONS: dict[signing.Verdict, str] = {
    "ok": "The signature is valid.",
    "signature_mismatch": "The signature does not fit. Use the body exactly as it arrived.",
    "timestamp_missing": "The signature header holds no timestamp. Copy all of it.",
    "timestamp_out_of_tolerance": (
        f"The signature fits, but its timestamp is more than {signing.TOLERANCE_SECONDS} s off."
    ),
}
_Timestamp = Annotated[
    int,
    Field(ge=0, lt=10**15, strict=False),
    WithJsonSchema(
        {"anyOf": [{"type": "integer"}, {"type": "string"}], "description": "Unix seconds."}
    ),
]


class VerifyIn(Body):
    signature: Annotated[str, Field(max_length=1024)]
    body: str = Field(description="Exactly as it arrived.")
    delivery_id: Label | None = None
    timestamp: _Timestamp | None = None


class VerifyOut(BaseModel):
    valid: bool
    reason: signing.Verdict
    detail: str


def verify(workspace: Workspace, webhook: Webhook, given: VerifyIn) -> VerifyOut:
    profile, now = settings.config().profile(webhook.profile), clock.now()
    for field in also_needed(profile):
        if getattr(given, field) is None:
            raise invalid(field, "required, because this webhook's format signs it")
    verdict = signing.verify(
        profile.format,
        vault.unseal(workspace.ref, webhook).signing_secrets(now),
        signature=given.signature.strip(),
        wire_id=(given.delivery_id or "").strip(),
        timestamp=given.timestamp,
        body=given.body.encode(),
        now_seconds=now // clock.SECOND,
    )
    return VerifyOut(valid=verdict == "ok", reason=verdict, detail=_EXPLANATIONS[verdict])


def also_needed(profile: Profile) -> list[str]:
    """What is signed and travels in a header of its own."""
    fields = {"id": "delivery_id", "timestamp": "timestamp"}.items()
    return [
        name for part, name in fields if profile.format.signs(part) and profile.header_for(part)
    ]
