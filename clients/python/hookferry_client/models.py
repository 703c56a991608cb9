"""The bodies, queries and answers. Generated from the OpenAPI file by `make openapi`. Do not edit."""

from __future__ import annotations

from typing import final
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


@final
class AckIn(TypedDict):
    ids: list[str]


@final
class AckOut(TypedDict):
    acknowledged: int
    """How many of them were waiting. The rest are ignored."""


@final
class ActorOut(TypedDict):
    type: str
    """`operator`, `key`, `session`, `console`, or `hookferry` itself."""
    key_id: str | None
    """The key's id, or `operator`. For a session, the key that opened it."""
    user_id: str | None
    role: str | None


@final
class AttemptOut(TypedDict):
    id: str
    delivery_id: str
    webhook_id: str
    event_id: str
    event: str
    number: int
    trigger: Literal["event", "retry", "manual", "test"]
    success: bool
    destination_type: Literal["http", "poll", "sqs", "eventbridge"]
    status_code: int | None
    """Only a URL answers with one."""
    error: (
        Literal[
            "dns",
            "blocked_address",
            "connect",
            "tls",
            "timeout",
            "protocol",
            "auth",
            "aws",
            "budget_exhausted",
        ]
        | None
    )
    cause: (
        Literal[
            "name_not_found",
            "dns_failed",
            "dns_timeout",
            "url_not_allowed",
            "address_not_public",
            "connection_refused",
            "connect_timeout",
            "unreachable",
            "ipv6_only",
            "cert_expired",
            "cert_not_yet_valid",
            "cert_wrong_name",
            "cert_self_signed",
            "cert_unknown_issuer",
            "cert_weak",
            "cert_invalid",
            "client_cert_required",
            "client_cert_refused",
            "client_cert_expired",
            "handshake_refused",
            "handshake_closed",
            "tls_version",
            "not_tls",
            "tls_failed",
            "handshake_timeout",
            "response_timeout",
            "hung_up",
            "not_http",
            "token_dns_failed",
            "token_address_not_public",
            "token_unreachable",
            "token_tls_failed",
            "token_timeout",
            "token_redirected",
            "token_client_refused",
            "token_scope_refused",
            "token_refused",
            "token_server_failed",
            "token_unreadable",
            "token_type_unsupported",
            "role_not_assumed",
            "role_open",
            "role_in_own_account",
            "access_denied",
            "not_found",
            "throttled",
            "too_large",
            "content_refused",
            "aws_unavailable",
            "aws_refused",
        ]
        | None
    )
    """A finer code than `error`, where one is known. More may be added."""
    detail: str | None
    """With every `error`: its cause, and what the receiver's owner can do."""
    sent_twice: bool
    """A kept connection closed with no answer, or an OAuth2 token got a 401, so the same request was sent again at once. The receiver may have read both."""
    duration_ms: int
    sent_at: str


@final
class AttemptPage(TypedDict):
    items: list[AttemptOut]
    next_cursor: NotRequired[str | None]
    complete_until: str
    """Attempts that were sent from this time on may not all be listed yet. To follow the log, give the first page's as the next `since`."""


@final
class AuthIn(TypedDict):
    type: Literal["oauth2"]
    token_url: str
    """https, under the same rules as `url`."""
    client_id: str
    client_secret: str
    """The mask that reads show keeps the stored one."""
    scopes: NotRequired[list[str] | None]
    audience: NotRequired[str | None]


@final
class AuthOut(TypedDict):
    type: Literal["oauth2"]
    token_url: str
    client_id: str
    client_secret: str
    """Masked."""
    scopes: list[str]
    audience: str | None


@final
class AuthPatch(TypedDict):
    type: NotRequired[Literal["oauth2"]]
    """By default, "oauth2"."""
    token_url: NotRequired[str]
    """A new one needs `client_secret` again."""
    client_id: NotRequired[str]
    client_secret: NotRequired[str]
    scopes: NotRequired[list[str] | None]
    audience: NotRequired[str | None]


@final
class BacklogOut(TypedDict):
    waiting: int
    """Deliveries. A lower bound past 1,000."""
    oldest_at: str
    """Since when the oldest of them has been due."""
    reason: Literal["receiver", "rate_limit", "retry_after", "down", "paused", "order"]
    """What that one waits for."""
    held_until: str | None
    """The end of a pause or a Retry-After, or a down receiver's next try."""


@final
class BatchEventIn(TypedDict):
    type: str
    data: Any
    """Any JSON, up to 1 MiB and 64 levels. Sent token for token."""
    id: NotRequired[str | None]
    """Makes the call safe to repeat."""
    occurred_at: NotRequired[str | None]
    context: NotRequired[dict[str, str]]
    ordering_key: NotRequired[str | None]
    """An ordered webhook gets the events of one key in order."""
    tags: NotRequired[list[str]]
    """To find the event by, such as `order:123`. They are never sent. By default, []."""
    spam: NotRequired[bool]
    """Stores the event and sends it nowhere. By default, false."""
    workspace: str


@final
class BatchIn(TypedDict):
    events: list[BatchEventIn]


@final
class BlockIn(TypedDict):
    hosts: NotRequired[list[str] | None]
    """By default, those in the webhook's abuse reports, or with none its own."""


@final
class BlockOut(TypedDict):
    hosts: list[str]
    """All that are now blocked with this webhook."""


@final
class ConsoleSessionIn(TypedDict):
    user_id: str
    """Who uses it. Workspaces see this in their audit logs."""
    ttl_seconds: NotRequired[int]
    """By default, 1800."""


@final
class DeliveryOut(TypedDict):
    id: str
    webhook_id: str
    event_id: str
    event: str
    state: Literal["pending", "retrying", "succeeded", "failed", "dead", "skipped"]
    waiting_for: Literal["receiver", "rate_limit", "retry_after", "down", "paused", "order"] | None
    """What keeps back an attempt that is due, if anything does."""
    reason: Literal["disabled", "deleted", "erased", "expired"] | None
    """Why it was `skipped`, if known. More may be added."""
    attempt_count: int
    attempts_left: int
    """How many more it may get, automatic or on request."""
    next_attempt_at: str | None
    outcome: Literal["recovered", "still_failing", "resent", "resend_failed"] | None
    """Set once there is more than one attempt. `resent`: the first succeeded, and it was sent again. `resend_failed`: it has arrived, but its last attempt failed."""
    created_at: str


@final
class DestinationFields(TypedDict):
    type: Literal["poll", "sqs", "eventbridge"]
    queue_url: NotRequired[str]
    bus_arn: NotRequired[str]
    role_arn: NotRequired[str]
    idle_timeout_seconds: NotRequired[int]
    """For `poll`: the webhook is deleted once nobody has polled it for this long."""


@final
class DifferenceOut(TypedDict):
    old: Any
    new: Any


@final
class EventDelivery(TypedDict):
    id: str
    webhook_id: str
    webhook_replaced: bool
    """Whether its webhook was deleted, and another now has the id."""
    state: Literal["pending", "retrying", "succeeded", "failed", "dead", "skipped"]
    waiting_for: Literal["receiver", "rate_limit", "retry_after", "down", "paused", "order"] | None
    """What keeps back an attempt that is due, if anything does."""
    reason: Literal["disabled", "deleted", "erased", "expired"] | None
    """Why it was `skipped`, if known. More may be added."""
    attempt_count: int
    next_attempt_at: str | None


@final
class EventIn(TypedDict):
    type: str
    data: Any
    """Any JSON, up to 1 MiB and 64 levels. Sent token for token."""
    id: NotRequired[str | None]
    """Makes the call safe to repeat."""
    occurred_at: NotRequired[str | None]
    context: NotRequired[dict[str, str]]
    ordering_key: NotRequired[str | None]
    """An ordered webhook gets the events of one key in order."""
    tags: NotRequired[list[str]]
    """To find the event by, such as `order:123`. They are never sent. By default, []."""
    spam: NotRequired[bool]
    """Stores the event and sends it nowhere. By default, false."""


@final
class EventTypeOut(TypedDict):
    name: str
    group: str
    description: str
    example: Any
    schema: Any
    """The JSON Schema of its `data`, or null."""


@final
class FieldErrorOut(TypedDict):
    field: str
    code: str
    """Stable. More may be added to these: required, unknown_field, unknown_parameter, repeated, no_body, null, not_string, not_boolean, not_integer, not_number, not_array, not_object, not_one_of, empty, too_long, too_many, too_low, too_high, too_deep, too_many_bytes, stray_character, fixed, bad_value, bad_id, not_an_id, id_mismatch, unknown_event, id_for_type, bad_cursor, bad_email, bad_event_type, bad_subscription, unknown_event_type, schema_mismatch, bad_time, no_such_time, time_out_of_range, in_past, too_far_ahead, in_future, bad_month, month_not_kept, before_since, since_or_event_ids, bad_timestamp, url_not_https, url_has_credentials, url_bad_host, url_bad_address, url_too_long, url_internal_name, url_unresolved, url_lookup_failed, url_not_public, bad_host, url_or_destination, destination_not_offered, not_for_destination, bad_queue_url, bad_bus_arn, bad_role_arn, unknown_region, own_account, role_open, roles_not_permitted, bad_header_name, bad_header_value, header_reserved, header_masked, too_many_headers, auth_and_header, secret_needed_again, bad_scope, pem_missing, pem_damaged, pem_no_certificate, pem_no_key, pem_several_keys, pem_holds_key, key_encrypted, key_unsupported, key_mismatch, certificate_expired, certificate_not_yet_valid, certificate_unusable, bad_match_path, bad_match_value, match_number_too_large, match_not_string, secret_stray_prefix, secret_quoted, secret_not_base64, secret_too_short, secret_not_private_key, overlap_unsupported, required_by_format."""
    detail: str
    params: dict[str, str | int | float | list[str]]
    """The limits and names that go with the code."""


@final
class JobOut(TypedDict):
    id: str
    kind: Literal["recover", "replay"]
    webhook_id: str
    operator_only: bool
    """The operator's own replay, which only it can cancel."""
    state: Literal["running", "done", "cancelled", "stopped", "failed"]
    stop_reason: str | None
    """`receiver_failing`, `webhook_disabled`, `only_last_attempts`, or for a failed job `step_failed`."""
    error: str | None
    """Why its current step last failed on our side."""
    total: int | None
    """An estimate until the job is done; null until counted."""
    succeeded: int
    failed: int
    passed_over: int
    """Looked at, and found not to need sending."""
    in_flight: int
    """In the webhook's backlog, or being sent."""
    waiting_for: Literal["receiver", "rate_limit", "retry_after", "down", "paused", "order"] | None
    """The pause or hold that keeps it back."""
    undelivered: int | None
    """Once a recover has finished, the events in its range that have still not arrived. Of those that wait for a first attempt, it reads only the first 2,000. An event whose publish got a 5xx was not accepted, and may be left out."""
    dead: int | None
    """Those of them that have no attempt left."""
    created_at: str
    finished_at: str | None
    """Null until its counts are final."""


@final
class KeyCreated(TypedDict):
    id: str
    name: str | None
    scopes: list[Literal["publish", "read", "manage", "sessions", "workspaces"]]
    workspace: str | None
    created_at: str
    token: str


@final
class KeyIn(TypedDict):
    scopes: list[Literal["publish", "read", "manage", "sessions", "workspaces"]]
    workspace: NotRequired[str | None]
    """By default, all workspaces."""
    name: NotRequired[str | None]


@final
class KeyOut(TypedDict):
    id: str
    name: str | None
    scopes: list[Literal["publish", "read", "manage", "sessions", "workspaces"]]
    workspace: str | None
    created_at: str


@final
class KitHeaders(TypedDict):
    signature: str
    timestamp: str | None
    delivery_id: str | None
    event: str | None


@final
class LastTestOut(TypedDict):
    id: str
    success: bool
    status_code: int | None
    error: str | None
    cause: (
        Literal[
            "name_not_found",
            "dns_failed",
            "dns_timeout",
            "url_not_allowed",
            "address_not_public",
            "connection_refused",
            "connect_timeout",
            "unreachable",
            "ipv6_only",
            "cert_expired",
            "cert_not_yet_valid",
            "cert_wrong_name",
            "cert_self_signed",
            "cert_unknown_issuer",
            "cert_weak",
            "cert_invalid",
            "client_cert_required",
            "client_cert_refused",
            "client_cert_expired",
            "handshake_refused",
            "handshake_closed",
            "tls_version",
            "not_tls",
            "tls_failed",
            "handshake_timeout",
            "response_timeout",
            "hung_up",
            "not_http",
            "token_dns_failed",
            "token_address_not_public",
            "token_unreachable",
            "token_tls_failed",
            "token_timeout",
            "token_redirected",
            "token_client_refused",
            "token_scope_refused",
            "token_refused",
            "token_server_failed",
            "token_unreadable",
            "token_type_unsupported",
            "role_not_assumed",
            "role_open",
            "role_in_own_account",
            "access_denied",
            "not_found",
            "throttled",
            "too_large",
            "content_refused",
            "aws_unavailable",
            "aws_refused",
        ]
        | None
    )
    detail: str | None
    duration_ms: int
    response_excerpt: str
    sent_at: str


@final
class LeftOut(TypedDict):
    webhook_id: str
    reason: Literal["disabled", "no_match", "unreadable", "not_subscribed"]


@final
class MailOut(TypedDict):
    state: Literal["pending", "sent", "not_sent"]
    reason: str | None
    """`spam`, `no_sender`, `no_notify_email` or `rejected`."""
    detail: str | None
    """For `rejected`, what the mail service said."""


@final
class MessageOut(TypedDict):
    id: str
    """The id that its format carries. It stays the same on each poll."""
    headers: dict[str, str]
    """Signed just now. Only the poll token gets the values of custom headers."""
    body: str


@final
class MessagesOut(TypedDict):
    items: list[MessageOut]
    """Oldest first. Large messages come fewer at a time than `limit` says."""
    expired: int
    """How many have ever expired with no acknowledgement."""


@final
class DeliveryPage(TypedDict):
    items: list[DeliveryOut]
    next_cursor: NotRequired[str | None]


@final
class EventTypePage(TypedDict):
    items: list[EventTypeOut]
    next_cursor: NotRequired[str | None]


@final
class JobPage(TypedDict):
    items: list[JobOut]
    next_cursor: NotRequired[str | None]


@final
class KeyPage(TypedDict):
    items: list[KeyOut]
    next_cursor: NotRequired[str | None]


@final
class PauseIn(TypedDict):
    until: NotRequired[str | None]
    """By default in 7 days, and at most in 14."""


@final
class PeriodOut(TypedDict):
    start: str
    """Of the hour, or of the day in UTC."""
    attempts: int
    succeeded: int
    failed: int
    p50_ms: int | None
    """The median duration of its requests, failed ones too, within 5% and 1 ms. Null if no attempt made a request, as when a poller acknowledged them."""
    p95_ms: int | None
    """The 95th percentile, likewise."""


@final
class PollTokenOut(TypedDict):
    poll_token: str


@final
class ProblemOut(TypedDict):
    title: str
    status: int
    code: str
    detail: str
    errors: NotRequired[list[FieldErrorOut] | None]
    id: NotRequired[str | None]
    """The id of the event that was not accepted."""


@final
class ProfileOut(TypedDict):
    name: str
    default: bool
    headers: list[str]
    success: Literal["2xx", "200"]
    timeout_seconds: float
    connect_timeout_seconds: float
    event_budget_seconds: float | None
    retry_waits_seconds: list[int]
    retry_jitter: float
    max_attempts: int
    resend_succeeded: bool
    honour_retry_after: bool
    hold_when_down: bool
    """While a receiver is down, one delivery at a time is tried and the rest wait."""
    disable_on_gone: bool
    disable_after_seconds: int | None
    rotation_overlap_seconds: int
    test_event: str


@final
class QueuedDelivery(TypedDict):
    id: str
    webhook_id: str


@final
class RecoverIn(TypedDict):
    since: NotRequired[str | None]
    """By default, all that is kept."""
    until: NotRequired[str | None]
    """Exclusive. By default, now."""


@final
class ReplayIn(TypedDict):
    since: NotRequired[str | None]
    until: NotRequired[str | None]
    event_ids: NotRequired[list[str] | None]
    types: NotRequired[list[str] | None]
    """Only these of the webhook's types, or groups such as `order.*`."""
    include_succeeded: NotRequired[bool]
    """Also send what it has received, under new delivery ids. By default, false."""


@final
class ReportIn(TypedDict):
    delivery_id: str
    """The id in a request's delivery header."""
    message: NotRequired[str | None]
    contact: NotRequired[str | None]


@final
class ReportOut(TypedDict):
    id: str
    workspace: str
    webhook_id: str
    delivery_id: str
    host: str | None
    message: str | None
    contact: str | None
    blocked_with: str | None
    """The id of the webhook whose block now covers what was reported, if any."""
    workspace_deleted: bool
    created_at: str


@final
class ReportReceived(TypedDict):
    detail: NotRequired[str]


@final
class RequestOut(TypedDict):
    url: str
    """Or the queue's URL, the bus's ARN, or `poll`."""
    headers: dict[str, str]
    body: str | None
    """Exactly as sent. Null where a delivery's bodies pass 1 MiB together: ask for the delivery by this attempt's id to get it."""


@final
class ResponseOut(TypedDict):
    headers: dict[str, str]
    body: str
    """Its first 4 KiB."""


@final
class RoleKit(TypedDict):
    external_id: str
    trust_policy: dict[str, Any]
    permission_policy: dict[str, Any]


@final
class RotateIn(TypedDict):
    overlap_seconds: NotRequired[int | None]
    """How long the old secret also signs. By default, the profile's. Earlier ones keep their own overlaps, three at most; 0 ends them all."""


@final
class SecretOut(TypedDict):
    secret: str | None
    """Null with a `public_key`: a private key is never shown."""
    public_key: str | None


@final
class SessionIn(TypedDict):
    user_id: str
    role: Literal["owner", "admin", "viewer", "member"]
    ttl_seconds: NotRequired[int]
    """By default, 3600."""


@final
class SessionOut(TypedDict):
    token: str
    url: str
    """Opens the page that the session is for."""
    expires_at: str


@final
class StatsPage(TypedDict):
    items: list[PeriodOut]
    next_cursor: NotRequired[str | None]
    counts_lost: bool
    """True if a fault, a restore or the upgrade from 0.1 may leave these too low."""


@final
class TestIn(TypedDict):
    type: NotRequired[str | None]
    """Sends this type's example."""


@final
class TlsExpiry(TypedDict):
    client_certificate: str | None
    ca_certificate: str | None
    """Of a bundle, that of the last to expire."""


@final
class TlsIn(TypedDict):
    client_certificate: NotRequired[str | None]
    """PEM, with its intermediates. It may hold the key too."""
    client_key: NotRequired[str | None]
    """PEM, with no passphrase. The mask keeps the stored one."""
    ca_certificate: NotRequired[str | None]
    """PEM. This webhook trusts it beside the public authorities."""


@final
class TlsOut(TypedDict):
    client_certificate: str | None
    client_key: str | None
    """Masked."""
    ca_certificate: str | None


@final
class UsageOut(TypedDict):
    workspace: str
    events: int
    """Accepted in the month. A repeated publish counts once."""
    attempts: int
    """Sent in the month, whatever their outcome."""
    counts_lost: bool
    """True if a fault, a restore or the upgrade from 0.1 may leave these too low."""
    deleted_at: str | None
    """If the workspace has been deleted. One made again has an item of its own."""


@final
class UsagePage(TypedDict):
    items: list[UsageOut]
    next_cursor: NotRequired[str | None]
    month: str


@final
class VerifyIn(TypedDict):
    signature: str
    body: str
    """Exactly as it arrived."""
    delivery_id: NotRequired[str | None]
    timestamp: NotRequired[int | str | None]


@final
class VerifyOut(TypedDict):
    valid: bool
    reason: Literal["ok", "signature_mismatch", "timestamp_missing", "timestamp_out_of_tolerance"]
    detail: str


@final
class WebhookAttemptPage(TypedDict):
    items: list[AttemptOut]
    next_cursor: NotRequired[str | None]
    complete_until: str
    """Attempts that were sent from this time on may not all be listed yet. To follow the log, give the first page's as the next `since`."""
    deliveries: list[DeliveryOut]
    """Those of this page's attempts. Empty without `with_deliveries`."""


@final
class WebhookChanged(TypedDict):
    id: str
    url: str | None
    """Null if it has a `destination`."""
    destination: DestinationFields | None
    events: list[str]
    name: str | None
    description: str | None
    profile: str
    status: Literal["active", "paused", "disabled", "failing"]
    """It is `failing` from a failure until the next success."""
    paused_until: str | None
    backlog: BacklogOut | None
    """Null while no delivery waits."""
    enabled: bool
    disabled_reason: Literal["manual", "plan", "failing", "gone", "blocked"] | None
    enabled_by_upgrade: bool
    """Whether a higher cap will enable it, if that leaves a place for it."""
    block_lifted: bool
    """Whether its reason is `manual` as a block was lifted."""
    failing_since: str | None
    headers: dict[str, str]
    """The values are masked."""
    auth: AuthOut | None
    tls: TlsOut | None
    tls_expiry: TlsExpiry | None
    public_key: str | None
    """If the profile signs with a key pair."""
    match: dict[str, Any]
    rate_limit: float | None
    max_concurrency: int | None
    ordered: bool
    managed_by: str | None
    metadata: dict[str, str]
    expired_messages: int
    """How many ever expired before a poller took them."""
    last_test: LastTestOut | None
    """Null again once `url`, `destination`, `auth` or `tls` changes."""
    created_at: str
    updated_at: str
    """Its last change that the audit log records."""
    deleted_at: str | None
    """It can be restored for 24 hours from then."""
    poll_token: NotRequired[str | None]
    """Only in the answer that makes it a poll webhook."""


@final
class WebhookCreated(TypedDict):
    id: str
    url: str | None
    """Null if it has a `destination`."""
    destination: DestinationFields | None
    events: list[str]
    name: str | None
    description: str | None
    profile: str
    status: Literal["active", "paused", "disabled", "failing"]
    """It is `failing` from a failure until the next success."""
    paused_until: str | None
    backlog: BacklogOut | None
    """Null while no delivery waits."""
    enabled: bool
    disabled_reason: Literal["manual", "plan", "failing", "gone", "blocked"] | None
    enabled_by_upgrade: bool
    """Whether a higher cap will enable it, if that leaves a place for it."""
    block_lifted: bool
    """Whether its reason is `manual` as a block was lifted."""
    failing_since: str | None
    headers: dict[str, str]
    """The values are masked."""
    auth: AuthOut | None
    tls: TlsOut | None
    tls_expiry: TlsExpiry | None
    public_key: str | None
    """If the profile signs with a key pair."""
    match: dict[str, Any]
    rate_limit: float | None
    max_concurrency: int | None
    ordered: bool
    managed_by: str | None
    metadata: dict[str, str]
    expired_messages: int
    """How many ever expired before a poller took them."""
    last_test: LastTestOut | None
    """Null again once `url`, `destination`, `auth` or `tls` changes."""
    created_at: str
    updated_at: str
    """Its last change that the audit log records."""
    deleted_at: str | None
    """It can be restored for 24 hours from then."""
    poll_token: NotRequired[str | None]
    """Only in the answer that makes it a poll webhook."""
    secret: str | None
    """Null with a `public_key`: a private key is never shown."""


@final
class WebhookIn(TypedDict):
    destination: NotRequired[DestinationFields | None]
    """In place of `url`."""
    name: NotRequired[str | None]
    description: NotRequired[str | None]
    headers: NotRequired[dict[str, str | None]]
    """Up to 10."""
    auth: NotRequired[AuthIn | None]
    """OAuth2 client credentials."""
    tls: NotRequired[TlsIn | None]
    """A change merges by field."""
    match: NotRequired[dict[str, Any] | None]
    """Dotted paths under `data` or `context`, to a value or a list. In an array, a number is an index, and otherwise any element may hold."""
    rate_limit: NotRequired[float | None]
    """Requests a second."""
    max_concurrency: NotRequired[int | None]
    """The most requests at once. By default, what the receiver can take."""
    ordered: NotRequired[bool]
    """Sends each ordering key's events in order. By default, false."""
    managed_by: NotRequired[str | None]
    """The tool that declared it."""
    metadata: NotRequired[dict[str, str] | None]
    """Yours, and never sent. A change replaces all of it."""
    url: NotRequired[str | None]
    events: list[str]
    enabled: NotRequired[bool]
    """By default, true."""
    profile: NotRequired[str | None]
    id: NotRequired[str | None]
    """To keep it from another system."""
    secret: NotRequired[str | None]
    created_at: NotRequired[str | None]
    keep_unlisted_events: NotRequired[bool]
    """For imports: takes `events` that the catalogue does not list. By default, false."""


@final
class WebhookOut(TypedDict):
    id: str
    url: str | None
    """Null if it has a `destination`."""
    destination: DestinationFields | None
    events: list[str]
    name: str | None
    description: str | None
    profile: str
    status: Literal["active", "paused", "disabled", "failing"]
    """It is `failing` from a failure until the next success."""
    paused_until: str | None
    backlog: BacklogOut | None
    """Null while no delivery waits."""
    enabled: bool
    disabled_reason: Literal["manual", "plan", "failing", "gone", "blocked"] | None
    enabled_by_upgrade: bool
    """Whether a higher cap will enable it, if that leaves a place for it."""
    block_lifted: bool
    """Whether its reason is `manual` as a block was lifted."""
    failing_since: str | None
    headers: dict[str, str]
    """The values are masked."""
    auth: AuthOut | None
    tls: TlsOut | None
    tls_expiry: TlsExpiry | None
    public_key: str | None
    """If the profile signs with a key pair."""
    match: dict[str, Any]
    rate_limit: float | None
    max_concurrency: int | None
    ordered: bool
    managed_by: str | None
    metadata: dict[str, str]
    expired_messages: int
    """How many ever expired before a poller took them."""
    last_test: LastTestOut | None
    """Null again once `url`, `destination`, `auth` or `tls` changes."""
    created_at: str
    updated_at: str
    """Its last change that the audit log records."""
    deleted_at: str | None
    """It can be restored for 24 hours from then."""


@final
class WebhookPatch(TypedDict):
    destination: NotRequired[DestinationFields | None]
    """In place of `url`."""
    name: NotRequired[str | None]
    description: NotRequired[str | None]
    headers: NotRequired[dict[str, str | None]]
    """Up to 10."""
    auth: NotRequired[AuthPatch | None]
    """A change merges by field."""
    tls: NotRequired[TlsIn | None]
    """A change merges by field."""
    match: NotRequired[dict[str, Any] | None]
    """Dotted paths under `data` or `context`, to a value or a list. In an array, a number is an index, and otherwise any element may hold."""
    rate_limit: NotRequired[float | None]
    """Requests a second."""
    max_concurrency: NotRequired[int | None]
    """The most requests at once. By default, what the receiver can take."""
    ordered: NotRequired[bool]
    """Sends each ordering key's events in order. By default, false."""
    managed_by: NotRequired[str | None]
    """The tool that declared it."""
    metadata: NotRequired[dict[str, str] | None]
    """Yours, and never sent. A change replaces all of it."""
    url: NotRequired[str | None]
    events: NotRequired[list[str]]
    enabled: NotRequired[bool]


@final
class WebhookWithWorkspace(TypedDict):
    id: str
    url: str | None
    """Null if it has a `destination`."""
    destination: DestinationFields | None
    events: list[str]
    name: str | None
    description: str | None
    profile: str
    status: Literal["active", "paused", "disabled", "failing"]
    """It is `failing` from a failure until the next success."""
    paused_until: str | None
    backlog: BacklogOut | None
    """Null while no delivery waits."""
    enabled: bool
    disabled_reason: Literal["manual", "plan", "failing", "gone", "blocked"] | None
    enabled_by_upgrade: bool
    """Whether a higher cap will enable it, if that leaves a place for it."""
    block_lifted: bool
    """Whether its reason is `manual` as a block was lifted."""
    failing_since: str | None
    headers: dict[str, str]
    """The values are masked."""
    auth: AuthOut | None
    tls: TlsOut | None
    tls_expiry: TlsExpiry | None
    public_key: str | None
    """If the profile signs with a key pair."""
    match: dict[str, Any]
    rate_limit: float | None
    max_concurrency: int | None
    ordered: bool
    managed_by: str | None
    metadata: dict[str, str]
    expired_messages: int
    """How many ever expired before a poller took them."""
    last_test: LastTestOut | None
    """Null again once `url`, `destination`, `auth` or `tls` changes."""
    created_at: str
    updated_at: str
    """Its last change that the audit log records."""
    deleted_at: str | None
    """It can be restored for 24 hours from then."""
    workspace: str


@final
class WorkspaceIn(TypedDict):
    name: NotRequired[str | None]
    plan: NotRequired[str]
    max_webhooks: NotRequired[int | None]
    profile: NotRequired[str | None]
    notify_email: NotRequired[str | None]


@final
class WorkspaceName(TypedDict):
    id: str
    name: str | None


@final
class WorkspaceOut(TypedDict):
    id: str
    name: str | None
    plan: str
    plan_known: bool
    """False if the config file has no such plan. The last cap then stays."""
    upgrade_to: str | None
    upgrade_offered: str | None
    """The first plan along `upgrade_to` that would raise this workspace's cap."""
    max_webhooks: int | None
    """Overrides the plan's."""
    webhook_limit: int
    """The cap in force."""
    webhook_count: int
    profile: str
    """What a new webhook gets unless it names another."""
    any_event_type: bool
    """Whether its webhooks can subscribe to types that the catalogue does not list."""
    notify_email: str | None
    created_at: str


@final
class HealthAnswer(TypedDict):
    pass


@final
class ListEventsQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    since: NotRequired[str]
    """From this time on."""
    until: NotRequired[str]
    """Before this time."""
    type: NotRequired[str]
    """Only events of this type."""
    tag: NotRequired[str]
    """Only events with exactly this tag."""


@final
class ListJobsQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    webhook: NotRequired[str]
    """Only this webhook's."""
    state: NotRequired[Literal["running", "done", "cancelled", "stopped", "failed"]]
    """Only those in this state."""


@final
class ListWebhooksQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    managed_by: NotRequired[str]
    """Only those with exactly this value."""
    deleted: NotRequired[bool]
    """Only those that can be restored."""


PutWebhookAnswer: TypeAlias = WebhookChanged | WebhookCreated


@final
class ListWebhooksByStatusQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    status: NotRequired[Literal["failing", "paused", "disabled", "backlogged"]]
    """A webhook's `status`, or `backlogged`: an hour behind."""


@final
class ListMessagesQuery(TypedDict):
    limit: NotRequired[int]
    """The most messages."""


@final
class ListEventTypesQuery(TypedDict):
    limit: NotRequired[int]
    """By default, the whole list. Large schemas end a page early."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    without_schemas: NotRequired[bool]
    """If true, every `schema` is null."""


@final
class ListProfilesQuery(TypedDict):
    limit: NotRequired[int]
    """By default, the whole list."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""


@final
class ListAttemptsQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    since: NotRequired[str]
    """From this time on."""
    until: NotRequired[str]
    """Before this time."""
    event_id: NotRequired[str]
    """Only for the event with this id."""
    event: NotRequired[str]
    """Only for events of this type."""
    status: NotRequired[Literal["success", "4xx", "5xx", "no_response", "failed"]]
    """`failed` is every unsuccessful attempt."""
    with_deliveries: NotRequired[bool]
    """Also say how their deliveries stand. Reads two rows for each."""


@final
class ListWorkspaceAttemptsQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    since: NotRequired[str]
    """From this time on."""
    until: NotRequired[str]
    """Before this time."""
    event_id: NotRequired[str]
    """Only for the event with this id."""
    event: NotRequired[str]
    """Only for events of this type."""
    status: NotRequired[Literal["success", "4xx", "5xx", "no_response", "failed"]]
    """`failed` is every unsuccessful attempt."""


@final
class ListDeliveriesQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    since: NotRequired[str]
    """From this time on."""
    until: NotRequired[str]
    """Before this time."""
    event_id: NotRequired[str]
    """Only for the event with this id."""
    event: NotRequired[str]
    """Only for events of this type."""
    state: NotRequired[Literal["pending", "retrying", "succeeded", "failed", "dead", "skipped"]]
    """Only those in this state."""
    retried: NotRequired[bool]
    """With more than one attempt."""


@final
class ListStatsQuery(TypedDict):
    limit: NotRequired[int]
    """The default holds all that is kept."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    since: NotRequired[str]
    """From this time on."""
    until: NotRequired[str]
    """Before this time."""
    step: NotRequired[Literal["hour", "day"]]
    """Hours are kept 30 days, and days 400."""
    webhook: NotRequired[str]
    """Only this webhook's attempts."""


@final
class ListUsageQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    month: NotRequired[str]
    """In UTC, such as `2027-01`. By default the present one."""


@final
class ListWorkspacesQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""


@final
class RevokeSessionsQuery(TypedDict):
    user_id: NotRequired[str]
    """Whose. By default, everyone's."""


@final
class ListKeysQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""


@final
class ListAuditEntriesQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    since: NotRequired[str]
    """From this time on."""
    until: NotRequired[str]
    """Before this time."""
    webhook: NotRequired[str]
    """Only what concerns this webhook."""


@final
class ListOperatorAuditEntriesQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""
    since: NotRequired[str]
    """From this time on."""
    until: NotRequired[str]
    """Before this time."""


@final
class ListAbuseReportsQuery(TypedDict):
    limit: NotRequired[int]
    """The most items in the page."""
    cursor: NotRequired[str]
    """The `next_cursor` of the page before."""


@final
class EventOptions(TypedDict):
    context: NotRequired[dict[str, str]]
    ordering_key: NotRequired[str | None]
    """An ordered webhook gets the events of one key in order."""
    tags: NotRequired[list[str]]
    """To find the event by, such as `order:123`. They are never sent. By default, []."""
    spam: NotRequired[bool]
    """Stores the event and sends it nowhere. By default, false."""


@final
class AttemptDetail(TypedDict):
    id: str
    delivery_id: str
    webhook_id: str
    event_id: str
    event: str
    number: int
    trigger: Literal["event", "retry", "manual", "test"]
    success: bool
    destination_type: Literal["http", "poll", "sqs", "eventbridge"]
    status_code: int | None
    """Only a URL answers with one."""
    error: (
        Literal[
            "dns",
            "blocked_address",
            "connect",
            "tls",
            "timeout",
            "protocol",
            "auth",
            "aws",
            "budget_exhausted",
        ]
        | None
    )
    cause: (
        Literal[
            "name_not_found",
            "dns_failed",
            "dns_timeout",
            "url_not_allowed",
            "address_not_public",
            "connection_refused",
            "connect_timeout",
            "unreachable",
            "ipv6_only",
            "cert_expired",
            "cert_not_yet_valid",
            "cert_wrong_name",
            "cert_self_signed",
            "cert_unknown_issuer",
            "cert_weak",
            "cert_invalid",
            "client_cert_required",
            "client_cert_refused",
            "client_cert_expired",
            "handshake_refused",
            "handshake_closed",
            "tls_version",
            "not_tls",
            "tls_failed",
            "handshake_timeout",
            "response_timeout",
            "hung_up",
            "not_http",
            "token_dns_failed",
            "token_address_not_public",
            "token_unreachable",
            "token_tls_failed",
            "token_timeout",
            "token_redirected",
            "token_client_refused",
            "token_scope_refused",
            "token_refused",
            "token_server_failed",
            "token_unreadable",
            "token_type_unsupported",
            "role_not_assumed",
            "role_open",
            "role_in_own_account",
            "access_denied",
            "not_found",
            "throttled",
            "too_large",
            "content_refused",
            "aws_unavailable",
            "aws_refused",
        ]
        | None
    )
    """A finer code than `error`, where one is known. More may be added."""
    detail: str | None
    """With every `error`: its cause, and what the receiver's owner can do."""
    sent_twice: bool
    """A kept connection closed with no answer, or an OAuth2 token got a 401, so the same request was sent again at once. The receiver may have read both."""
    duration_ms: int
    sent_at: str
    request: RequestOut
    response: ResponseOut | None
    """Null if there was no response."""


@final
class AuditEntryOut(TypedDict):
    id: str
    at: str
    actor: ActorOut
    action: str
    """Such as `webhook.changed` or `event.erased`."""
    subject: str
    """The id of what the action names."""
    webhook_id: str | None
    changes: dict[str, DifferenceOut]
    """By field. Secret values are masked."""


@final
class BatchAccepted(TypedDict):
    status: Literal[202]
    id: str
    duplicate: bool
    deliveries: list[QueuedDelivery] | None
    """Null once the batch has made 20,000: read the event."""


@final
class BatchOut(TypedDict):
    results: list[BatchAccepted | ProblemOut]


@final
class DeliveryDetail(TypedDict):
    id: str
    webhook_id: str
    event_id: str
    event: str
    state: Literal["pending", "retrying", "succeeded", "failed", "dead", "skipped"]
    waiting_for: Literal["receiver", "rate_limit", "retry_after", "down", "paused", "order"] | None
    """What keeps back an attempt that is due, if anything does."""
    reason: Literal["disabled", "deleted", "erased", "expired"] | None
    """Why it was `skipped`, if known. More may be added."""
    attempt_count: int
    attempts_left: int
    """How many more it may get, automatic or on request."""
    next_attempt_at: str | None
    outcome: Literal["recovered", "still_failing", "resent", "resend_failed"] | None
    """Set once there is more than one attempt. `resent`: the first succeeded, and it was sent again. `resend_failed`: it has arrived, but its last attempt failed."""
    created_at: str
    attempts: list[AttemptDetail]
    """Oldest first."""


@final
class EventDetail(TypedDict):
    id: str
    type: str
    occurred_at: str
    accepted_at: str
    context: dict[str, str]
    tags: list[str]
    spam: bool
    test: bool
    delivery_count: int
    left_out_count: int
    """Not counting those that were `not_subscribed`."""
    mail: MailOut | None
    """Set if the workspace's plan mails this type."""
    data: Any
    deliveries: list[EventDelivery]
    left_out: list[LeftOut]


@final
class EventOut(TypedDict):
    id: str
    duplicate: bool
    deliveries: list[QueuedDelivery]


@final
class EventSummary(TypedDict):
    id: str
    type: str
    occurred_at: str
    accepted_at: str
    context: dict[str, str]
    tags: list[str]
    spam: bool
    test: bool
    delivery_count: int
    left_out_count: int
    """Not counting those that were `not_subscribed`."""
    mail: MailOut | None
    """Set if the workspace's plan mails this type."""


@final
class Kit(TypedDict):
    profile: str
    algorithm: Literal["HMAC-SHA256", "Ed25519"]
    key: str
    """How the secret or the public key becomes the algorithm's key."""
    public_key: str | None
    headers: KitHeaders
    signed_message: str
    signature_format: str
    tolerance_seconds: int | None
    """Null if the format signs no timestamp."""
    verify_needs: list[str]
    """The fields that the verify route needs."""
    snippets: dict[str, str]
    """By language: python, node, php and curl."""
    role: RoleKit | None
    """For a queue or a bus: what its role needs."""


@final
class Me(TypedDict):
    kind: Literal["operator", "key", "session", "console"]
    scopes: list[Literal["publish", "read", "manage", "sessions", "workspaces"]]
    """A session has `read` at most. Its `role` says the rest."""
    dashboard_only: bool
    """If true, only a session can use the scope `manage`."""
    destinations: list[Literal["http", "poll", "sqs", "eventbridge"]]
    """What a new webhook may send to."""
    workspace: WorkspaceOut | WorkspaceName | None
    """Set if the credential is for one workspace; in full if it may read that."""
    user_id: str | None
    role: Literal["owner", "admin", "viewer", "member"] | None
    is_visit: bool
    """Whether it is a viewer's session that the console opened."""
    expires_at: str | None


@final
class AuditEntryPage(TypedDict):
    items: list[AuditEntryOut]
    next_cursor: NotRequired[str | None]


@final
class EventSummaryPage(TypedDict):
    items: list[EventSummary]
    next_cursor: NotRequired[str | None]


@final
class ProfilePage(TypedDict):
    items: list[ProfileOut]
    next_cursor: NotRequired[str | None]


@final
class ReportPage(TypedDict):
    items: list[ReportOut]
    next_cursor: NotRequired[str | None]


@final
class WebhookPage(TypedDict):
    items: list[WebhookOut]
    next_cursor: NotRequired[str | None]


@final
class WebhookWithWorkspacePage(TypedDict):
    items: list[WebhookWithWorkspace]
    next_cursor: NotRequired[str | None]


@final
class WorkspacePage(TypedDict):
    items: list[WorkspaceOut]
    next_cursor: NotRequired[str | None]


@final
class WebhookChecked(TypedDict):
    webhook: WebhookOut
    """As it would be stored."""
    webhook_count: int
    """How many the workspace has now."""
    webhook_limit: int


TestWebhookAnswer: TypeAlias = AttemptDetail | DeliveryOut
