"""What the API says of webhooks, attempts and audit entries, in words for people."""

from hookferry_cli.shared.output import Row, print_indented
from hookferry_cli.shared.terminal import one_line
from hookferry_client.json_text import encode

WAITING_FOR = {
    "receiver": "the receiver gets them as fast as it can take them",
    "rate_limit": "the rate limit spaces them out",
    "retry_after": "the receiver asked for a break",
    "down": "the receiver seems to be down",
    "paused": "the webhook is paused",
    "order": "an earlier event with the same ordering key has not ended",
}


def address_of(webhook: Row) -> str:
    to = webhook["destination"]
    return str(webhook["url"] or to.get("queue_url") or to.get("bus_arn") or to["type"])


def entry_in_words(entry: Row) -> Row:
    return {**entry, "actor": _actor(entry), "changes": _changes(entry)}


def _actor(entry: Row) -> str:
    actor = entry["actor"]
    if actor["type"] == "console":
        return f"{actor['user_id']} (console)"
    if actor["type"] != "session":
        return str(actor["key_id"] or actor["type"])
    opener = f" through {actor['key_id']}" if actor["key_id"] else ""
    return f"{actor['user_id']} ({actor['role']}{opener})"


def _changes(entry: Row) -> str:
    return "; ".join(
        f"{name}: {_text(one['old'])} -> {_text(one['new'])}"
        if one["old"] is not None
        else f"{name}: {_text(one['new'])}"
        for name, one in entry["changes"].items()
        if one["old"] is not None or one["new"] not in ([], {})
    )


def _text(value: object) -> str:
    return encode(value).decode()


def print_attempt(attempt: Row) -> None:
    summary = "Attempt {number} ({trigger}) at {sent_at}: {result} after {duration_ms} ms"
    print(summary.format_map(with_result(attempt)))
    if attempt["detail"]:
        print(f"  {one_line(attempt['detail'])}")
    if attempt["sent_twice"]:
        print(
            "  Sent twice: a kept connection closed with no answer, or an OAuth2 token got a 401."
        )
    is_http = attempt["destination_type"] == "http"
    _print_message(f"{'POST' if is_http else 'To'} {attempt['request']['url']}", attempt["request"])
    if attempt["response"]:
        _print_message(
            f"HTTP {attempt['status_code']}" if is_http else "Taken", attempt["response"]
        )


def _print_message(first_line: str, message: Row) -> None:
    print(f"  {one_line(first_line)}")
    for name, value in message["headers"].items():
        print_indented(one_line(f"{name}: {value}"))
    if message["body"]:
        print_indented(f"\n{message['body']}")


def with_result(attempt: Row) -> Row:
    verdict = "ok" if attempt["success"] else "failed"
    answer = attempt["status_code"] or attempt["error"]
    return {**attempt, "result": f"{verdict} ({answer})" if answer else verdict}
