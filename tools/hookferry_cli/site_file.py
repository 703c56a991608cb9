"""Reads a site's file. Every error names the line."""

import re
import tomllib
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hookferry.core.urls import UrlError, check_name, parse_url
from hookferry_cli.terminal import CommandError

_LONGEST_LABEL = 255


@dataclass(frozen=True)
class SiteFile:
    path: Path
    text: str
    site: str
    urls: dict[str, str]
    """By form name, as the API would save them."""

    @property
    def label_prefix(self) -> str:
        """A webhook's `managed_by` is this and its form's name. No other site has this prefix."""
        return f"apply:{quote(self.site, safe='')}/"

    def mistake(self, form: str, cause: str) -> CommandError:
        return _mistake(self.path, self.text, ("forms", form, "webhook"), cause)


def read_site_file(path: Path, *, allow_loopback: bool) -> SiteFile:
    text, content = _load(path)
    site, forms = content.get("site"), content.get("forms", {})
    if site is None:
        raise CommandError(f'{path}: add a line such as site = "my-site" above the first table.')
    if not (isinstance(site, str) and site):
        raise _mistake(path, text, ("site",), "must be the site's name, in quotes")
    if not isinstance(forms, dict):
        raise _mistake(path, text, ("forms",), "must be tables such as [forms.contact]")
    file = SiteFile(path, text, site, {})
    for form, settings in forms.items():
        if not isinstance(settings, dict):
            raise _mistake(path, text, ("forms", form), "must be a table such as [forms.contact]")
        if "webhook" in settings:
            file.urls[form] = _url(file, form, settings["webhook"], allow_loopback=allow_loopback)
        elif inner := next((name for name, one in settings.items() if _has_webhook(one)), None):
            # TOML reads [forms.a.b] as a table inside the form a, which would silently get nothing.
            advice = f'a form whose name has a dot needs quotes: [forms."{form}.{inner}"]'
            raise _mistake(path, text, ("forms", form, inner), advice)
    return file


def _has_webhook(value: object) -> bool:
    return isinstance(value, dict) and "webhook" in value


def _load(path: Path) -> tuple[str, dict[str, Any]]:
    try:
        text = path.read_text("utf-8-sig")
        return text, tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CommandError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        number = re.match(r"line (\d+)", place)
        line = int(number[1]) if number else text.rstrip().count("\n") + 1
        raise CommandError(f"{path}, line {line}: not valid TOML: {cause}.") from error


def _url(file: SiteFile, form: str, typed: object, *, allow_loopback: bool) -> str:
    if len(file.label_prefix + form) > _LONGEST_LABEL:
        raise file.mistake(form, "the names of the site and the form are too long together")
    if not isinstance(typed, str):
        raise file.mistake(form, "must be one URL, in quotes")
    try:
        url = parse_url(typed)
        check_name(url, allow_loopback=allow_loopback)
    except UrlError as error:
        raise file.mistake(form, str(error)) from error
    return url.text


def _mistake(path: Path, text: str, keys: tuple[str, ...], cause: str) -> CommandError:
    where = f"{path}, line {_line_of(text, keys)}: {'.'.join(keys)}"
    return CommandError(f"{where}: {cause.removesuffix('.')}.")


def _line_of(text: str, keys: tuple[str, ...]) -> int:
    """tomllib keeps no positions, so look for the shortest start of the file that has the key."""
    lines = text.split("\n")

    def has_key(count: int) -> bool:
        for end in range(count, len(lines) + 1):
            with suppress(tomllib.TOMLDecodeError):  # The cut fell inside a value.
                found: Any = tomllib.loads("\n".join(lines[:end]))
                for key in keys:
                    found = found.get(key) if isinstance(found, dict) else None
                return found is not None
        return True

    return bisect_left(range(len(lines) + 1), True, key=has_key)
