"""The errors that a caller can act on."""


class Problem(Exception):  # noqa: N818 - RFC 9457's name for it
    """A refusal with a stable `code` and a `detail` that says what to do."""

    def __init__(self, code: str, detail: str, fields: dict[str, str] | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.fields = fields or {}


class ConfigError(Exception):
    """A mistake in the deployment's config file."""


def invalid(field: str, detail: str) -> Problem:
    return invalid_fields({field: detail})


def invalid_fields(fields: dict[str, str]) -> Problem:
    summary = "; ".join(f"{field}: {detail}" for field, detail in fields.items())
    return Problem("invalid", summary, fields)


def not_found(thing: str) -> Problem:
    return Problem("not_found", f"There is no such {thing}. Check its id and your credential.")
