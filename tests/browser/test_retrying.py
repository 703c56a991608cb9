"""How a row says its delivery stands, and sending one again."""

import os
import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.test_deliveries import RETRY, STATUS, open_log
from tests.support.world import HOUR, eventually

FAILED = ("Failed", "失敗")
DELIVERED_AGAIN = ("Sent again and delivered", "送り直した配信が届きました")


def let_arrive(visitor, acme, receiver, count):
    def has_arrived():
        visitor.page.evaluate("0")  # Lets Playwright serve the routes that it holds.
        acme.world.drain()
        return len(receiver.arrivals) >= count

    eventually(has_arrived)


def test_a_row_says_how_its_delivery_stands_and_the_last_attempt_is_asked_for(
    reader, acme, receiver
):
    hook = acme.webhook(receiver)
    receiver.answer = 500
    hook.redeliver(acme.deliver(event_type="post.deleted"))
    acme.deliver(event_type="post.created")
    open_log(reader, hook)
    reader.choose(STATUS, FAILED)
    created, deleted = (reader.rows.filter(has_text=name) for name in ("created", "deleted"))
    reader.sees("Attempts left: 2", "残り2回", within=created)

    receiver.answer = 200
    with reader.losing_answers("POST", "/redeliver") as lost:
        reader.press_twice(*RETRY, within=created)
        reader.sees("Now: On its way", "現在：送信中", within=created)
    acme.world.drain()
    reader.sees(*DELIVERED_AGAIN)
    reader.sees("Now: Delivered", "現在：配信済み", within=created)
    expect(reader.control(*RETRY, within=created)).to_have_count(0)
    assert len(lost) == 1

    receiver.answer = 500
    reader.click(*RETRY, within=deleted.first)
    reader.click("Cancel", "キャンセル")
    reader.settle()
    assert hook.deliveries(state="pending") == []
    reader.click(*RETRY, within=deleted.first)
    with reader.losing_answers("POST", "/redeliver") as lost:
        reader.press_twice("Use the last attempt", "最後の試行を使う")
        let_arrive(reader, acme, receiver, 5)
        reader.sees("Sent again, but it failed", "送り直しましたが、届きませんでした")
    assert len(lost) == 1
    reader.sees("Now: No attempts left", "現在：試行上限に到達", within=deleted.last)
    expect(reader.control(*RETRY)).to_have_count(0)

    # Here each attempt has an id of its own, which is what its signature covers.
    deleted.first.get_by_role("button").click()
    sent_id = receiver.arrivals[-1].headers["X-LinkHarbor-Delivery-Id"]
    expect(reader.dialog.locator(".sent-id")).to_have_text(sent_id)
    reader.click("Close", "閉じる", within=reader.dialog)
    reader.click("Retries", "再試行")
    reader.sees("Recovered", "復旧済み", within=created)
    reader.sees("Still failing", "引き続き失敗", within=deleted)
    reader.click("Dead letters", "配信失敗メッセージ")
    expect(reader.rows).to_have_count(1)
    assert len(receiver.arrivals) == 5


def test_a_duplicate_is_asked_for_and_its_failure_outlasts_the_drawer(reader, acme, receiver):
    hook = acme.webhook(receiver, profile="standard")
    delivery = acme.deliver()
    open_log(reader, hook)
    receiver.answer = 500

    reader.click("page.published")
    reader.click("Send again…", "もう一度送る…")
    with reader.losing_answers("POST", "/redeliver") as lost:
        reader.press_twice("Send a duplicate", "重複して送る")
        eventually(lambda: reader.page.evaluate("true") and lost)
    expect(reader.dialog).to_have_count(1)
    reader.click("Close", "閉じる")
    let_arrive(reader, acme, receiver, 2)

    reader.sees("It still counts as delivered", "配信済みであることは変わりません")
    reader.rows.first.get_by_role("button").click()
    expect(reader.dialog.locator(".sent-id")).to_have_text(delivery)
    reader.click("Close", "閉じる", within=reader.dialog)
    reader.click("Retries", "再試行")
    reader.sees("DeliveredSending it again failed", "配信済み送り直しは失敗", within=reader.rows)
    assert len(lost) == 1


def test_a_duplicate_whose_answer_is_lost_stays_in_doubt_if_no_attempt_shows(
    visitor, acme, receiver
):
    hook = acme.webhook(receiver, profile="standard")
    acme.deliver()
    visitor.page.clock.install(time=time.time())
    open_log(visitor, hook)
    visitor.click("page.published")
    visitor.click("Send again…")

    def is_in_doubt():
        visitor.page.clock.run_for(2000)
        return "may or may not have been done" in visitor.page.inner_text("body")

    with visitor.losing_answers("POST", "/redeliver"):
        visitor.click("Send a duplicate")
        eventually(is_in_doubt)


def test_a_stale_row_and_a_lagging_index_cause_no_duplicate(reader, acme, receiver, aws_calls):
    acme.world.stop_clock()
    hook = acme.webhook(receiver, profile="standard")
    receiver.answer = 500
    delivery = acme.deliver()
    # A tab that is out of sight does not refresh, and so goes stale.
    reader.page.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
    reader.sign_in(acme.owner, f"/webhooks/{hook.id}/deliveries?status=retrying")
    expect(reader.rows).to_have_count(1)
    as_it_was = [
        call for call in aws_calls.made if "IndexName" in call.request and call.answer["Items"]
    ]
    assert as_it_was
    receiver.answer = 200
    hook.redeliver(delivery)
    acme.world.drain()
    for call in as_it_was:
        [partition] = re.findall(r"'([A-Z]#[^']+)'", str(call.request))
        aws_calls.intercept(
            "Query",
            lambda _, answer=call.answer: answer,
            times=100,
            when=lambda request, partition=partition: partition in str(request),
        )

    reader.click(*RETRY)
    reader.sees("Send a duplicate?", "重複して送りますか？")
    reader.click("Cancel", "キャンセル")

    reader.sees("Nothing fits", "条件に合うものはありません")
    assert len(receiver.arrivals) == 2


def test_a_skip_says_why_and_what_to_do(reader, acme, receiver):
    hook = acme.webhook(receiver, profile="standard")
    receiver.answer = 410
    acme.deliver()
    event = acme.publish()
    acme.world.drain()
    gone = ("the server answered 410 Gone", "410 Goneを返したため")

    reader.sign_in(acme.owner, f"/events/{event['id']}")
    reader.sees(*gone, within=reader.page.locator(".destinations"))
    reader.go(f"/webhooks/{hook.id}/deliveries?status=skipped")
    reader.sees(*gone, within=reader.rows.first)
    expect(reader.control(*RETRY)).to_have_count(0)

    hook.change(enabled=True)
    reader.click("Refresh", "更新")
    reader.sees(
        "Retry or Recover sends this", "「まとめて再送」で送れます", within=reader.rows.first
    )
    expect(reader.control(*RETRY).first).to_be_visible()


def test_a_next_try_is_shown_until_it_is_due_and_not_for_a_disabled_webhook(reader, acme, receiver):
    hook = acme.webhook(receiver, profile="lobsite")
    acme.world.stop_clock()
    receiver.answer = 503
    due_at = hook.delivery(acme.deliver())["next_attempt_at"]
    reader.page.clock.install(time=time.time() - HOUR)
    open_log(reader, hook)
    reader.sees(due_at[13:19], within=reader.rows)

    reader.page.clock.fast_forward((HOUR + 61) * 1000)
    reader.sees("Its next try is due", "まもなく再試行します", within=reader.rows)
    hook.change(enabled=False)
    reader.page.clock.fast_forward(5000)
    reader.sees(
        "not tried while the webhook is disabled", "無効の間は送りません", within=reader.rows
    )


def test_every_row_of_a_long_log_has_its_next_try_and_a_retry_keeps_the_place(
    reader, acme, receiver
):
    count = int(os.environ.get("HOOKFERRY_DELIVERIES", "27"))
    limit = 200 if count > 200 else 25
    hook = acme.webhook(receiver, profile="position")
    acme.world.stop_clock()
    receiver.answer = 500
    acme.deliver()
    reader.page.clock.set_fixed_time(time.time())
    reader.sign_in(acme.owner, f"/webhooks/{hook.id}/deliveries?limit={limit}")
    acme.world.skip(1)
    acme.publish_many(count - 1)
    acme.world.drain()
    # At any size, these are more than the page takes on top of its rows.
    reader.page.route(
        re.compile("/attempts.*since="),
        lambda route: route.continue_(url=route.request.url.replace("limit=200", f"limit={limit}")),
    )
    reader.click("Refresh", "更新")
    reader.click("Show the newest", "最新を表示")
    key = reader.rows.nth(limit - 1).get_attribute("data-key")
    row = reader.page.locator(f'[data-key="{key}"]')
    receiver.answer = 200
    acme.world.skip(1)

    row.scroll_into_view_if_needed()
    top = row.bounding_box()["y"]
    reader.click(*RETRY, within=row)
    let_arrive(reader, acme, receiver, count + 1)
    reader.sees(*DELIVERED_AGAIN)

    expect(reader.rows).to_have_count(limit + 1)
    reader.sees("Now: Delivered", "現在：配信済み", within=row)
    assert row.bounding_box()["y"] == pytest.approx(top, abs=2)
    reader.click("Show more", "さらに表示")
    expect(reader.page.locator(".next")).to_have_count(count - 1)
