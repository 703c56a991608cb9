"""The OpenAPI file."""

import json

from hookferry_cli import openapi
from hookferry_cli.local.template import Template
from hookferry_cli.project import project_root


def test_the_file_is_current():
    assert openapi.path().read_text("utf-8") == openapi.generate(), "run `make openapi`"


def test_it_describes_exactly_the_templates_api_routes_and_their_functions():
    paths = json.loads(openapi.generate())["paths"]
    functions = Template(project_root() / "template.yaml").functions.values()

    described = {
        f"{m.upper()} {p}": spec["tags"]
        for p in paths
        for m, spec in paths[p].items()
        if p != "/health"
    }

    assert described == {
        route: [f.name] for f in functions for route in f.routes if " /v1/" in route
    }
