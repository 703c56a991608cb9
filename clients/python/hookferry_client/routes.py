"""A method for each route. Generated from the OpenAPI file by `make openapi`. Do not edit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack, cast

from hookferry_client.ids import api_path
from hookferry_client.listing import Listing
from hookferry_client.transport import Transport

if TYPE_CHECKING:  # Only a type checker needs them, and they are slow to load.
    from hookferry_client import models

__version__ = "0.2.0"


class Routes(Transport):
    user_agent = f"hookferry-client/{__version__}"

    def health(self, /) -> models.HealthAnswer:
        """Check that the API answers."""
        return cast("models.HealthAnswer", self._call("GET", "/health"))

    def sink(self, status: str, /) -> None:
        """Answer with a status, and store nothing. The receiver for `hookferry selftest`. It
        ignores the body, and is throttled."""
        self._call("POST", api_path("sink", status))

    def list_events(
        self, workspace: str, /, **query: Unpack[models.ListEventsQuery]
    ) -> Listing[models.EventSummary, models.EventSummaryPage]:
        """List a workspace's events, newest first."""
        return self._list(api_path("workspaces", workspace, "events"), query)

    def redeliver(self, workspace: str, webhook: str, delivery: str, /) -> models.DeliveryOut:
        """Send a delivery again. Takes the id of the delivery or of any of its attempts, and
        sends to the webhook's current URL."""
        return cast(
            "models.DeliveryOut",
            self._call(
                "POST",
                api_path(
                    "workspaces",
                    workspace,
                    "webhooks",
                    webhook,
                    "deliveries",
                    delivery,
                    "redeliver",
                ),
            ),
        )

    def recover(
        self, workspace: str, webhook: str, /, **body: Unpack[models.RecoverIn]
    ) -> models.JobOut:
        """Give every failed, skipped or retrying delivery an attempt now. It starts with one
        request, and uses no delivery's last attempt before one has succeeded. A delivery that
        is `failed` because no worker ever got it is left to a redrive or a replay."""
        return cast(
            "models.JobOut",
            self._call(
                "POST", api_path("workspaces", workspace, "webhooks", webhook, "recover"), body
            ),
        )

    def replay(
        self, workspace: str, webhook: str, /, **body: Unpack[models.ReplayIn]
    ) -> models.JobOut:
        """Send stored events that the webhook has not received. Give either `since`, with
        `until` if you like, or `event_ids`. A delivery that never got an attempt keeps its
        id, and any other event goes as a new delivery. Where the operator lets customers
        replay, a workspace can start one at a time and three in 24 hours."""
        return cast(
            "models.JobOut",
            self._call(
                "POST", api_path("workspaces", workspace, "webhooks", webhook, "replay"), body
            ),
        )

    def list_jobs(
        self, workspace: str, /, **query: Unpack[models.ListJobsQuery]
    ) -> Listing[models.JobOut, models.JobPage]:
        """List recovers and replays, newest first. A job is listed from the moment of its 202
        until 7 days after its end."""
        return self._list(api_path("workspaces", workspace, "jobs"), query)

    def get_job(self, workspace: str, job: str, /) -> models.JobOut:
        """Read a job's progress."""
        return cast(
            "models.JobOut", self._call("GET", api_path("workspaces", workspace, "jobs", job))
        )

    def cancel_job(self, workspace: str, job: str, /) -> models.JobOut:
        """Cancel a job. Those that are `in_flight` still go out. Its counts are final once it
        has `finished_at`."""
        return cast(
            "models.JobOut",
            self._call("DELETE", api_path("workspaces", workspace, "jobs", job), repeatable=True),
        )

    def create_webhook(
        self,
        workspace: str,
        /,
        *,
        idempotency_key: str | None = None,
        **body: Unpack[models.WebhookIn],
    ) -> models.WebhookCreated:
        """Create a webhook. Its secret is shown only in this answer. Taking a deleted webhook's
        `id` ends that one's restore window."""
        return cast(
            "models.WebhookCreated",
            self._call_once(
                idempotency_key, "POST", api_path("workspaces", workspace, "webhooks"), body
            ),
        )

    def list_webhooks(
        self, workspace: str, /, **query: Unpack[models.ListWebhooksQuery]
    ) -> Listing[models.WebhookOut, models.WebhookPage]:
        """List a workspace's webhooks, oldest first."""
        return self._list(api_path("workspaces", workspace, "webhooks"), query)

    def check_webhook(
        self, workspace: str, /, **body: Unpack[models.WebhookIn]
    ) -> models.WebhookChecked:
        """Check a new webhook, and store nothing. It is refused as its creation would be. For a
        key that may create workspaces, one that does not exist counts as a new one on the
        default plan."""
        return cast(
            "models.WebhookChecked",
            self._call(
                "POST", api_path("workspaces", workspace, "webhook-checks"), body, repeatable=True
            ),
        )

    def put_webhook(
        self,
        workspace: str,
        webhook: str,
        /,
        *,
        idempotency_key: str | None = None,
        **body: Unpack[models.WebhookIn],
    ) -> models.PutWebhookAnswer:
        """Create a webhook with this id, or replace its settings. A creation answers 201, with
        the secret. In a replacement, a setting that is left out gets its default. The secret
        stays unless another is given, and `profile` and `created_at` cannot change."""
        return cast(
            "models.PutWebhookAnswer",
            self._call_once(
                idempotency_key, "PUT", api_path("workspaces", workspace, "webhooks", webhook), body
            ),
        )

    def get_webhook(self, workspace: str, webhook: str, /) -> models.WebhookOut:
        """Read a webhook."""
        return cast(
            "models.WebhookOut",
            self._call("GET", api_path("workspaces", workspace, "webhooks", webhook)),
        )

    def change_webhook(
        self,
        workspace: str,
        webhook: str,
        /,
        *,
        idempotency_key: str | None = None,
        **body: Unpack[models.WebhookPatch],
    ) -> models.WebhookChanged:
        """Change, enable or disable a webhook. What is left out stays. `headers`, `auth` and
        `tls` merge by name, and null removes a part. `events` and `enabled` cannot be null. A
        `url` replaces a `destination`, and the reverse."""
        return cast(
            "models.WebhookChanged",
            self._call_once(
                idempotency_key,
                "PATCH",
                api_path("workspaces", workspace, "webhooks", webhook),
                body,
            ),
        )

    def delete_webhook(self, workspace: str, webhook: str, /) -> None:
        """Delete a webhook. It can be restored for 24 hours."""
        self._call("DELETE", api_path("workspaces", workspace, "webhooks", webhook))

    def list_webhooks_by_status(
        self, /, **query: Unpack[models.ListWebhooksByStatusQuery]
    ) -> Listing[models.WebhookWithWorkspace, models.WebhookWithWorkspacePage]:
        """List the webhooks that are failing, paused, disabled or behind, across workspaces. A
        credential for one workspace gets only that workspace's."""
        return self._list(api_path("webhooks"), query)

    def pause_webhook(
        self, workspace: str, webhook: str, /, **body: Unpack[models.PauseIn]
    ) -> models.WebhookOut:
        """Pause a webhook. Its deliveries wait in its backlog and use no attempt. No request
        starts later than 2 s after this answer, but for tests and single redeliveries."""
        return cast(
            "models.WebhookOut",
            self._call(
                "POST",
                api_path("workspaces", workspace, "webhooks", webhook, "pause"),
                body,
                repeatable=True,
            ),
        )

    def resume_webhook(self, workspace: str, webhook: str, /) -> models.WebhookOut:
        """End a pause, and send what has waited."""
        return cast(
            "models.WebhookOut",
            self._call(
                "POST",
                api_path("workspaces", workspace, "webhooks", webhook, "resume"),
                repeatable=True,
            ),
        )

    def restore_webhook(self, workspace: str, webhook: str, /) -> models.WebhookOut:
        """Bring back a deleted webhook with its secret and log. With no free place in the plan,
        it comes back disabled."""
        return cast(
            "models.WebhookOut",
            self._call(
                "POST",
                api_path("workspaces", workspace, "webhooks", webhook, "restore"),
                repeatable=True,
            ),
        )

    def rotate_secret(
        self,
        workspace: str,
        webhook: str,
        /,
        *,
        idempotency_key: str | None = None,
        **body: Unpack[models.RotateIn],
    ) -> models.SecretOut:
        """Replace the signing secret."""
        return cast(
            "models.SecretOut",
            self._call_once(
                idempotency_key,
                "POST",
                api_path("workspaces", workspace, "webhooks", webhook, "rotate-secret"),
                body,
            ),
        )

    def rotate_poll_token(
        self, workspace: str, webhook: str, /, *, idempotency_key: str | None = None
    ) -> models.PollTokenOut:
        """Replace a poll webhook's token. The old one stops working at once."""
        return cast(
            "models.PollTokenOut",
            self._call_once(
                idempotency_key,
                "POST",
                api_path("workspaces", workspace, "webhooks", webhook, "rotate-poll-token"),
            ),
        )

    def list_messages(
        self, workspace: str, webhook: str, /, **query: Unpack[models.ListMessagesQuery]
    ) -> models.MessagesOut:
        """Fetch a poll webhook's oldest messages. Each comes again until it is acknowledged. A
        paused webhook gives only tests and single redeliveries."""
        return cast(
            "models.MessagesOut",
            self._call(
                "GET",
                api_path("workspaces", workspace, "webhooks", webhook, "messages"),
                query=query,
            ),
        )

    def acknowledge_messages(
        self, workspace: str, webhook: str, /, **body: Unpack[models.AckIn]
    ) -> models.AckOut:
        """Acknowledge messages, which logs each as a success. It is safe to repeat."""
        return cast(
            "models.AckOut",
            self._call(
                "POST",
                api_path("workspaces", workspace, "webhooks", webhook, "messages", "ack"),
                body,
                repeatable=True,
            ),
        )

    def test_webhook(
        self, workspace: str, webhook: str, /, **body: Unpack[models.TestIn]
    ) -> models.TestWebhookAnswer:
        """Send one signed, logged test request and wait for its outcome. A poll webhook answers
        202 with a delivery, which is its first message until it is acknowledged."""
        return cast(
            "models.TestWebhookAnswer",
            self._call(
                "POST", api_path("workspaces", workspace, "webhooks", webhook, "test"), body
            ),
        )

    def get_verification_kit(self, workspace: str, webhook: str, /) -> models.Kit:
        """How to verify this webhook's requests, with receivers to copy."""
        return cast(
            "models.Kit",
            self._call(
                "GET", api_path("workspaces", workspace, "webhooks", webhook, "verification-kit")
            ),
        )

    def verify_signature(
        self, workspace: str, webhook: str, /, **body: Unpack[models.VerifyIn]
    ) -> models.VerifyOut:
        """Check the signature of a request that a receiver got."""
        return cast(
            "models.VerifyOut",
            self._call(
                "POST",
                api_path("workspaces", workspace, "webhooks", webhook, "verify"),
                body,
                repeatable=True,
            ),
        )

    def list_event_types(
        self, /, **query: Unpack[models.ListEventTypesQuery]
    ) -> Listing[models.EventTypeOut, models.EventTypePage]:
        """List the event types that a webhook can subscribe to."""
        return self._list(api_path("event-types"), query)

    def list_profiles(
        self, /, **query: Unpack[models.ListProfilesQuery]
    ) -> Listing[models.ProfileOut, models.ProfilePage]:
        """List the profiles that a new webhook can have."""
        return self._list(api_path("profiles"), query)

    def get_me(self, /) -> models.Me:
        """Describe the credential."""
        return cast("models.Me", self._call("GET", api_path("me")))

    def list_attempts(
        self, workspace: str, webhook: str, /, **query: Unpack[models.ListAttemptsQuery]
    ) -> Listing[models.AttemptOut, models.WebhookAttemptPage]:
        """List a webhook's attempts, the last sent first."""
        return self._list(api_path("workspaces", workspace, "webhooks", webhook, "attempts"), query)

    def list_workspace_attempts(
        self, workspace: str, /, **query: Unpack[models.ListWorkspaceAttemptsQuery]
    ) -> Listing[models.AttemptOut, models.AttemptPage]:
        """List the attempts of all webhooks, the last sent first. For following the log. To
        search far back, a webhook's own list reads less. A deleted webhook's attempts are
        listed only by `event_id`."""
        return self._list(api_path("workspaces", workspace, "attempts"), query)

    def list_deliveries(
        self, workspace: str, webhook: str, /, **query: Unpack[models.ListDeliveriesQuery]
    ) -> Listing[models.DeliveryOut, models.DeliveryPage]:
        """List a webhook's deliveries, newest first. `retried=true` gives the redelivery chains,
        and `state=dead` the dead letters."""
        return self._list(
            api_path("workspaces", workspace, "webhooks", webhook, "deliveries"), query
        )

    def get_delivery(self, workspace: str, webhook: str, delivery: str, /) -> models.DeliveryDetail:
        """Read a delivery with its requests and responses, by the id of any of its attempts."""
        return cast(
            "models.DeliveryDetail",
            self._call(
                "GET",
                api_path("workspaces", workspace, "webhooks", webhook, "deliveries", delivery),
            ),
        )

    def find_delivery(self, workspace: str, delivery: str, /) -> models.DeliveryDetail:
        """Find a delivery by any id that a receiver saw, in whichever webhook."""
        return cast(
            "models.DeliveryDetail",
            self._call("GET", api_path("workspaces", workspace, "deliveries", delivery)),
        )

    def get_event(self, workspace: str, event: str, /) -> models.EventDetail:
        """Read an event with its data, its deliveries, and the webhooks that were left out."""
        return cast(
            "models.EventDetail",
            self._call("GET", api_path("workspaces", workspace, "events", event)),
        )

    def erase_event(self, workspace: str, event: str, /) -> None:
        """Erase an event. Its data goes and its retries stop at once. Its log rows go about two
        minutes later."""
        self._call("DELETE", api_path("workspaces", workspace, "events", event), repeatable=True)

    def list_stats(
        self, workspace: str, /, **query: Unpack[models.ListStatsQuery]
    ) -> Listing[models.PeriodOut, models.StatsPage]:
        """Count attempts by the hour or the day, oldest first. A period is listed whole if it
        has attempts and any of it lies between `since` and `until`. Counts are exact unless
        `counts_lost`, and at most two minutes late."""
        return self._list(api_path("workspaces", workspace, "stats"), query)

    def list_usage(
        self, /, **query: Unpack[models.ListUsageQuery]
    ) -> Listing[models.UsageOut, models.UsagePage]:
        """List each workspace's events and attempts in a month, newest workspace first. Counts
        are exact unless `counts_lost`, and at most two minutes late. A deleted workspace's
        usage is still listed."""
        return self._list(api_path("usage"), query)

    def put_workspace(
        self, workspace: str, /, **body: Unpack[models.WorkspaceIn]
    ) -> models.WorkspaceOut:
        """Create or change a workspace. What is left out stays. A change of cap disables or
        enables webhooks, oldest first."""
        return cast(
            "models.WorkspaceOut", self._call("PUT", api_path("workspaces", workspace), body)
        )

    def get_workspace(self, workspace: str, /) -> models.WorkspaceOut:
        """Read a workspace."""
        return cast("models.WorkspaceOut", self._call("GET", api_path("workspaces", workspace)))

    def delete_workspace(self, workspace: str, /) -> None:
        """Delete a workspace with all its webhooks, events, logs and credentials."""
        self._call("DELETE", api_path("workspaces", workspace))

    def list_workspaces(
        self, /, **query: Unpack[models.ListWorkspacesQuery]
    ) -> Listing[models.WorkspaceOut, models.WorkspacePage]:
        """List the workspaces that the credential reaches, newest first."""
        return self._list(api_path("workspaces"), query)

    def create_session(
        self, workspace: str, /, **body: Unpack[models.SessionIn]
    ) -> models.SessionOut:
        """Open the dashboard for a user whom your backend has signed in."""
        return cast(
            "models.SessionOut",
            self._call(
                "POST", api_path("workspaces", workspace, "sessions"), body, repeatable=True
            ),
        )

    def revoke_sessions(
        self, workspace: str, /, **query: Unpack[models.RevokeSessionsQuery]
    ) -> None:
        """Revoke one user's sessions, or with no `user_id` everyone's."""
        self._call(
            "DELETE", api_path("workspaces", workspace, "sessions"), query=query, repeatable=True
        )

    def create_console_session(
        self, /, **body: Unpack[models.ConsoleSessionIn]
    ) -> models.SessionOut:
        """Open the operator's console, so that the operator key stays out of the browser."""
        return cast("models.SessionOut", self._call("POST", api_path("console-sessions"), body))

    def revoke_console_sessions(self, /) -> None:
        """Revoke every console session, with its visits."""
        self._call("DELETE", api_path("console-sessions"))

    def visit_workspace(self, workspace: str, /) -> models.SessionOut:
        """Open a workspace's dashboard from the console, as a viewer. A console session's first
        visit is an entry in the workspace's audit log. The visit ends with the console
        session."""
        return cast(
            "models.SessionOut", self._call("PUT", api_path("workspaces", workspace, "visit"))
        )

    def create_key(self, /, **body: Unpack[models.KeyIn]) -> models.KeyCreated:
        """Make an API key. Its token is shown only in this answer."""
        return cast("models.KeyCreated", self._call("POST", api_path("keys"), body))

    def list_keys(
        self, /, **query: Unpack[models.ListKeysQuery]
    ) -> Listing[models.KeyOut, models.KeyPage]:
        """List API keys, newest first."""
        return self._list(api_path("keys"), query)

    def revoke_key(self, key: str, /) -> None:
        """Revoke an API key."""
        self._call("DELETE", api_path("keys", key))

    def list_audit_entries(
        self, workspace: str, /, **query: Unpack[models.ListAuditEntriesQuery]
    ) -> Listing[models.AuditEntryOut, models.AuditEntryPage]:
        """List who changed, sent again or erased what in a workspace, newest first."""
        return self._list(api_path("workspaces", workspace, "audit"), query)

    def list_operator_audit_entries(
        self, /, **query: Unpack[models.ListOperatorAuditEntriesQuery]
    ) -> Listing[models.AuditEntryOut, models.AuditEntryPage]:
        """List who made and removed keys and workspaces, and who used the console, newest first."""
        return self._list(api_path("audit"), query)

    def report_abuse(self, /, **body: Unpack[models.ReportIn]) -> models.ReportReceived:
        """Report unwanted requests. The answer is the same whether or not the id exists. The id
        is picked out of what was pasted around it, and a repeat of a report within a day is
        stored once."""
        return cast("models.ReportReceived", self._call("POST", api_path("abuse-reports"), body))

    def list_abuse_reports(
        self, /, **query: Unpack[models.ListAbuseReportsQuery]
    ) -> Listing[models.ReportOut, models.ReportPage]:
        """List abuse reports, newest first."""
        return self._list(api_path("abuse-reports"), query)

    def block_webhook(
        self, workspace: str, webhook: str, /, **body: Unpack[models.BlockIn]
    ) -> models.BlockOut:
        """Block a webhook, and for its whole workspace the hosts that it was reported for. With
        no report, that is the host of its URL."""
        return cast(
            "models.BlockOut",
            self._call(
                "PUT", api_path("workspaces", workspace, "webhooks", webhook, "block"), body
            ),
        )

    def unblock_webhook(self, workspace: str, webhook: str, /) -> None:
        """Lift a block. The webhooks stay disabled until their workspace enables them."""
        self._call("DELETE", api_path("workspaces", workspace, "webhooks", webhook, "block"))
