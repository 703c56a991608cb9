"""Help for a receiver's author: how a request is signed, and whether a given one is."""

from functools import cache
from pathlib import Path
from typing import Annotated

import jinja2
from pydantic import BaseModel, Field, WithJsonSchema

from hookferry import settings, vault
from hookferry.api.fields import Body, Label
from hookferry.core import clock, signing, wire
from hookferry.core.errors import invalid
from hookferry.core.events import Content, new_event
from hookferry.core.profiles import Profile
from hookferry.core.webhooks import Webhook
from hookferry.core.workspaces import Workspace

_SNIPPETS = {
    "python": "receiver.py",
    "node": "receiver.mjs",
    "php": "receiver.php",
    "curl": "send.sh",
}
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


class KitHeaders(BaseModel):
    signature: str
    timestamp: str | None
    delivery_id: str | None
    event: str | None


class Kit(BaseModel):
    profile: str
    algorithm: str = "HMAC-SHA256"
    key: str = Field(description="How the secret becomes the HMAC key.")
    headers: KitHeaders
    signed_message: str
    signature_format: str
    tolerance_seconds: int | None = Field(description="Null if the format signs no timestamp.")
    verify_needs: list[str] = Field(description="The fields that the verify route needs.")
    snippets: dict[str, str] = Field(description="By language: python, node, php and curl.")


class VerifyIn(Body):
    signature: Annotated[str, Field(max_length=1024)]
    body: str = Field(description="Exactly as it arrived.")
    delivery_id: Label | None = None
    timestamp: _Timestamp | None = None


class VerifyOut(BaseModel):
    valid: bool
    reason: signing.Verdict
    detail: str


def kit(webhook: Webhook) -> Kit:
    profile = settings.config().profile(webhook.profile)
    format_ = profile.format
    return Kit(
        profile=webhook.profile,
        key="the secret as text"
        if format_.secret == "text"
        else "the base64 after whsec_, decoded",
        headers=KitHeaders(
            signature=profile.header_for("signature") or "",
            timestamp=profile.header_for("timestamp"),
            delivery_id=profile.header_for("id"),
            event=profile.header_for("type"),
        ),
        signed_message=format_.signed.format(id="<delivery_id>", timestamp="<timestamp>")
        + "<body>",
        signature_format=format_.signature.format(
            digest=f"<{format_.digest}>", timestamp="<timestamp>"
        ),
        tolerance_seconds=signing.TOLERANCE_SECONDS if format_.signs("timestamp") else None,
        verify_needs=["signature", "body", *_also_needed(profile)],
        snippets=_snippets(webhook, profile),
    )


def verify(workspace: Workspace, webhook: Webhook, given: VerifyIn) -> VerifyOut:
    profile, now = settings.config().profile(webhook.profile), clock.now()
    for field in _also_needed(profile):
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


def _also_needed(profile: Profile) -> list[str]:
    """What is signed and travels in a header of its own."""
    fields = {"id": "delivery_id", "timestamp": "timestamp"}.items()
    return [
        name for part, name in fields if profile.format.signs(part) and profile.header_for(part)
    ]


def _snippets(webhook: Webhook, profile: Profile) -> dict[str, str]:
    format_ = profile.format
    content = Content(type=profile.test_event, data=b'{"message":"This is a test event."}')
    sample_id = webhook.new_target().id
    # The body stands in a shell script, so the name, which is the user's text, is left out.
    nameless, event = webhook.but(name=None), new_event(None, content, retention=0)
    sample = wire.envelope(format_, "example", nameless, event, [sample_id])
    same_each_time = profile.header_for("id")
    if format_.wire_id == "attempt":
        same_each_time = "delivery_root, or else id,"
    facts = {
        "format": format_,
        "profile": profile,
        "repeats": f"A delivery can arrive twice: skip one whose {same_each_time} you have seen.",
        "tolerance": signing.TOLERANCE_SECONDS,
        "timestamp_prefix": format_.signature.partition("{timestamp}")[0],
        "sample_body": sample.around(content.data).decode().split(webhook.spell(sample_id)),
    }
    return {
        language: _templates().get_template(f"{name}.j2").render(facts)
        for language, name in _SNIPPETS.items()
    }


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(  # noqa: S701 - source code, not HTML, and no user's text goes in
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "snippets"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
