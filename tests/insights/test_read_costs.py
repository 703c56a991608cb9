"""Support's lookups read what they return, however much else is stored."""

import pytest

from hookferry.insights import journal
from hookferry.insights.counts import Counts, start_of
from hookferry.platform import clock, codec, table
from hookferry.platform.clock import SECOND
from hookferry.platform.grouping import chunks
from hookferry.platform.unit_of_work import commit
from hookferry.webhooks import webhook_rows
from hookferry.webhooks.roster import get_roster
from hookferry.workspaces import workspace_rows
from hookferry.workspaces.workspace import new_workspace
from tests.scenarios.customer import Customer
from tests.scenarios.stages import Modelled
from tests.simulation.receivers import Model


@pytest.fixture
def stage():
    with Modelled.open() as opened:
        yield opened


def counted(stage, path, key):
    """That field of each item, and the read units that the call took."""
    before = stage.table.read_units
    items = stage.call("GET", path)["items"]
    return sorted(item[key] for item in items), stage.table.read_units - before


def test_three_failing_webhooks_cost_the_same_among_5000_workspaces(stage):
    failing, path = ["a", "b", "c"], "/v1/webhooks?status=failing"
    for name in failing:
        Customer(stage, name, Model(50, answer=500), profile="linkharbor").publish(1)
    Customer(stage, "healthy", Model(50))
    stage.sleep(5 * SECOND)
    alone = counted(stage, path, "workspace")

    # Copies of the healthy one, stored directly: 15,000 calls would take most of a minute.
    (webhook,) = get_roster("healthy").webhooks
    changes = []
    for number in range(4996):
        workspace = new_workspace(f"w{number}", "default")
        copy = webhook.but(origin=None, disabled_reason=None if number % 10 else "manual")
        changes += [workspace_rows.put(workspace), webhook_rows.put(workspace.ref, copy)]
    table.put_items(change.actions[0]["Put"]["Item"] for change in changes)

    assert counted(stage, path, "workspace") == alone == (failing, 9.5)


def test_a_tag_costs_the_same_among_1000_events_and_10000(stage):
    stage.call("PUT", "/v1/workspaces/acme", {})
    costs = []
    for numbers in (range(1000), range(1000, 10_000)):
        for batch in chunks(numbers, 100):
            events = [
                {
                    "workspace": "acme",
                    "id": f"e{n}",
                    "type": "a",
                    "data": n,
                    "tags": [f"order:{n // 2}"],
                }
                for n in batch
            ]
            stage.call("POST", "/v1/events/batch", {"events": events})
        costs.append(counted(stage, "/v1/workspaces/acme/events?tag=order:123", "id"))

    assert costs == [(["e246", "e247"], 4)] * 2


def test_usage_decodes_only_its_own_counts_in_the_journal(stage, monkeypatch):
    stage.call("PUT", "/v1/workspaces/acme", {})
    one_event = Counts(events={start_of(clock.now(), clock.HOUR): 1})
    generations = [workspace_rows.get("acme").generation, *map(str, range(50))]
    for _ in range(20):
        commit(journal.put(dict.fromkeys(generations, one_event)))
    decode, models = codec.decode, []
    monkeypatch.setattr(codec, "decode", lambda *args: models.append(args[1]) or decode(*args))

    usage = {one["workspace"]: one["events"] for one in stage.call("GET", "/v1/usage")["items"]}

    assert usage["acme"] == 20
    assert (models.count(Counts), models.count(journal.JournalRow)) == (20, 0)


def test_a_page_that_lacks_one_delivery_does_not_load_a_second_page(stage):
    Customer(stage, "acme", Model(50), events=["page.published"]).publish(150)
    stage.sleep(clock.MINUTE)
    path = "/v1/workspaces/acme/webhooks/hook/deliveries"
    listed, units = counted(stage, path, "id")

    stage.call("POST", "/v1/workspaces/acme/events", {"type": "for.nobody", "data": 1})

    listed_again, units_again = counted(stage, path, "id")
    assert listed_again == listed
    assert units_again < units + 25
