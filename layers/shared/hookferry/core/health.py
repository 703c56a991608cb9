"""What a batch of attempts says about their webhook."""

from collections.abc import Sequence

from hookferry.core.attempts import Attempt
from hookferry.core.profiles import Profile
from hookferry.core.webhooks import Webhook

_SLOW_FAILURE_MS = 4000
"""Under the connect timeout, so that a host that drops packets counts as slow too."""


def after_attempts(webhook: Webhook, profile: Profile, attempts: Sequence[Attempt]) -> Webhook:
    """The webhook with its health brought up to date, and disabled if the profile says so."""
    # An attempt says nothing about a URL that was saved since, or that it never tried.
    tried = [a for a in attempts if a.url == webhook.url and a.reply.error != "budget_exhausted"]
    failures = [attempt for attempt in tried if not attempt.success and attempt.trigger != "test"]
    if not webhook.enabled:
        return webhook
    if profile.disable_on_gone and any(attempt.reply.status_code == 410 for attempt in failures):
        return webhook.but(disabled_reason="gone")
    if any(attempt.success for attempt in tried):
        return webhook.healthy()
    if not failures:
        return webhook

    since = webhook.failing_since or min(attempt.sent_at for attempt in failures)
    slow = webhook.slow or any(map(_held_a_worker, failures))
    failing_for = max(attempt.sent_at for attempt in failures) - since
    given_up = profile.disable_after is not None and failing_for >= profile.disable_after
    return webhook.but(
        failing_since=since, slow=slow, disabled_reason="failing" if given_up else None
    )


def _held_a_worker(attempt: Attempt) -> bool:
    return attempt.reply.error == "timeout" or attempt.duration_ms >= _SLOW_FAILURE_MS
