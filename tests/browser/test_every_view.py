"""A tour of the views, with awkward content and an awkward accent colour."""

import pytest
from axe_playwright_python.sync_playwright import Axe

SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("dialog, .table")]
    .some((box) => box.scrollWidth > box.clientWidth)"""


def tour(visitor, customer, receiver):
    """Yields the name of each view while it is on show."""
    world, page = customer.world, visitor.page
    url = f"{receiver.url}?".ljust(2048, "a")
    receiver.answer = (500, b"x" * 5000)
    hook = customer.webhook(url, description="長" * 255, headers={"X-Key": "1"})
    customer.webhook(url, enabled=False)
    waiting = customer.webhook(url, profile="lobsite")
    customer.owner("POST", f"{hook.path}/test")
    event = customer.publish({"n": 1, "text": "y" * 300}, id="e" * 128, event_type="t" * 128)
    world.drain()

    visitor.sign_in(customer.owner)
    visitor.control("Delete", "削除").nth(1).click()
    visitor.sees("Undo", "元に戻す")
    yield "list"
    visitor.click("Undo", "元に戻す")
    visitor.control("Secret ↺", "シークレット ↺").first.click()
    visitor.sees("Replace secret", "作り直す")
    yield "rotation"
    visitor.click("Replace secret", "作り直す")
    visitor.sees("Done", "完了")
    yield "secret"
    visitor.take_secret()
    visitor.go("/new")
    visitor.click("Create webhook", "Webhookを作成")
    yield "new, with a mistake"
    visitor.go(f"/webhooks/{hook.id}/edit")
    page.locator("summary").click()
    yield "edit"
    visitor.go(f"/webhooks/{hook.id}/verify")
    visitor.click("Load kit", "キットを読み込む")
    yield "verify"
    visitor.go(f"/webhooks/{waiting.id}/deliveries")
    yield "deliveries"
    visitor.rows.locator(".opener").click()
    visitor.click("Body", "本文")
    yield "delivery"
    visitor.click("Close", "閉じる")
    visitor.click("Recover…", "まとめて再送…")
    yield "recover"
    visitor.click("Start recovery", "再送を開始")
    visitor.click("Dead letters", "配信失敗メッセージ")
    yield "recovering, with an empty tab"
    for path in ("/events", f"/events/{event['id']}", "/catalogue", "/webhooks/gone/edit"):
        visitor.go(path)
        yield path
    visitor.sign_in(world.customer("small", plan="creator_free").owner)
    yield "no plan"
    visitor.sign_in(customer.session("member"))
    yield "member"
    visitor.go("token=hfs_no-such-session-token")
    yield "expired"
    page.goto(f"{visitor.url}/about")
    yield "about"


@pytest.mark.parametrize(
    ("scheme", "width", "locale"),
    [
        pytest.param(
            "light", 1280, "en-US", marks=pytest.mark.config("dashboard.accent='#ffd60a'")
        ),
        pytest.param("dark", 390, "ja-JP", marks=pytest.mark.config("dashboard.accent='#001a66'")),
    ],
)
def test_no_view_has_a_serious_accessibility_fault_or_scrolls_sideways(
    visitors, acme, receiver, scheme, width, locale
):
    visitor = visitors(locale, color_scheme=scheme, viewport={"width": width, "height": 900})
    visitor.expected_refusals = {401, 404}
    axe, faults = Axe(), []
    for view in tour(visitor, acme, receiver):
        visitor.settle()
        faults += [
            (view, violation["id"], node["html"][:120], node["failureSummary"])
            for violation in axe.run(visitor.page).response["violations"]
            for node in violation["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
        if visitor.page.evaluate(SIDEWAYS):
            faults.append((view, "scrolls sideways"))
    assert not faults, "\n".join(map(str, faults))
