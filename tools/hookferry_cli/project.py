"""Finds the SAM project."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def project_root() -> Path:
    """The copy inside an installed wheel, or else the checkout that this file is in."""
    packaged = _PACKAGE / "project"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1]


def default_config() -> Path:
    """The config file of the project in the current directory, if that is one, or else ours."""
    own = Path("layers/shared/hookferry.toml")
    return own.resolve() if own.is_file() else project_root() / own
