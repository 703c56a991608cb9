"""A session that 0.1 stored does not say which key opened it."""

import json

from hookferry.platform import vault
from hookferry.platform.clock import SECOND
from tests.stored_formats import dumps
from tests.support.world import MINUTE


def test_it_ends_with_the_operator_key_and_no_later_rotation_brings_it_back(world):
    dump = json.loads((dumps.FOLDER / "0.1.0.json").read_text("utf-8"))
    dumps.restore(world, dump)
    owner = world.caller(next(one["token"] for one in dump["reads"] if one["path"] == "/v1/me"))

    vault.rotate_operator_key(overlap=MINUTE * SECOND)
    assert owner("GET", "/v1/me")["kind"] == "session"

    world.skip(2 * MINUTE)
    assert owner.refusal("GET", "/v1/me") == (401, "unauthorized")
    vault.rotate_operator_key(overlap=MINUTE * SECOND)
    assert owner.refusal("GET", "/v1/me") == (401, "unauthorized")
