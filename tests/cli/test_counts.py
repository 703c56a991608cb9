"""`hookferry stats` and `hookferry usage`."""

from tests.support.counts import stop_counting
from tests.support.world import HOUR


def test_stats_charts_each_hour_and_usage_lists_the_month(world, acme, in_acme, receivers):
    world.skip(-2 * HOUR)  # The command's own clock does not move.
    world.skip_to_next(HOUR)
    receiver = receivers()
    hook = acme.webhook(receiver, profile="linkharbor")
    assert in_acme.run("stats").stderr == "Nothing found.\n"
    acme.publish_many(3)
    world.drain()
    receiver.answer = 500
    acme.deliver()
    world.skip(2 * HOUR)
    acme.deliver()
    world.count()

    header, busy, idle, failing, _, total = in_acme("stats", "--webhook", hook.id).splitlines()

    assert header.split()[:4] == ["START", "ATTEMPTS", "SUCCEEDED", "FAILED"]
    assert [line.split()[1:4] + line.split()[6:] for line in (busy, idle, failing)] == [
        ["4", "3", "1", "█" * 18 + "░" * 6],
        ["0", "0", "0", "-"],
        ["1", "0", "1", "░" * 6],
    ]
    assert total == "█ 3 succeeded  ░ 2 failed"
    days = in_acme.json("stats", "--step", "day")
    assert days == acme.owner.all(f"{acme.path}/stats", step="day")
    month = days[0]["start"][:7]
    [usage] = in_acme.json("usage", "--month", month)
    assert usage == world.operator.all("/v1/usage", month=month)[0]
    assert usage["events"] >= 4
    assert in_acme("usage").splitlines()[1].startswith("acme ")
    assert "such as 2027-01" in in_acme.error("usage", "--month", "January")


def test_stats_says_if_counts_may_be_lost(world, cli):
    world.skip(-31 * HOUR)
    stop_counting(world.customer(), hours=30)

    assert "can be too low" in cli.run("stats", "-w", "acme", "--since", "2d").stderr
