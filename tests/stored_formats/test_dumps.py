"""What earlier releases stored is still read, and their unfinished work is finished."""

import json

import pytest

from tests.stored_formats import dumps
from tests.support.formats import PROFILES, VERIFIERS


def as_far_as(recorded, answer):
    """The answer without the fields that were added since the recording."""
    if isinstance(recorded, dict) and isinstance(answer, dict):
        return {name: as_far_as(recorded[name], answer[name]) for name in recorded}
    if isinstance(recorded, list) and isinstance(answer, list):
        return [as_far_as(*pair) for pair in zip(recorded, answer, strict=True)]
    return answer


def under_its_config(path):
    config = json.loads(path.read_text("utf-8")).get("config", "")
    return pytest.param(path, id=path.stem, marks=pytest.mark.config(config))


@pytest.mark.parametrize("path", [under_its_config(p) for p in sorted(dumps.FOLDER.glob("*.json"))])
def test_a_dump_reads_as_it_did_and_its_waiting_work_is_done(world, receiver, path):
    dump = json.loads(path.read_text("utf-8"))
    dumps.restore(world, dump)

    for read in dump["reads"]:
        answer = world.caller(read["token"] or world.operator.token)("GET", read["path"])
        assert as_far_as(read["answer"], answer) == read["answer"], read["path"]
    assert dumps.run_on(world, receiver) == dump["outcome"]

    for profile in dump["secrets"].keys() & PROFILES:
        secret = dump["secrets"][profile]
        requests = [request for request in receiver.arrivals if request.path == f"/{profile}"]
        assert requests
        assert all(VERIFIERS[profile](secret, request, request.at) for request in requests)
        assert all(request.headers["X-Key"] == "stored header" for request in requests)
