"""Shades of the operator's accent colour that stay readable, whichever colour it is."""

Colour = tuple[int, ...]

_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)
# The backgrounds in base.css that leave text the least contrast.
_LIGHT_BACKGROUND, _DARK_BACKGROUND = (0xF0, 0xF2, 0xF5), (0x22, 0x27, 0x31)
_READABLE = 4.6
"""A little above the 4.5 that WCAG asks of text."""


def accent_styles(accent: str) -> str:
    colour = tuple(bytes.fromhex(accent.removeprefix("#")))
    label = max(_WHITE, _BLACK, key=lambda candidate: _contrast(candidate, colour))
    on_light = _readable(colour, _LIGHT_BACKGROUND, towards=_BLACK)
    on_dark = _readable(colour, _DARK_BACKGROUND, towards=_WHITE)
    return (
        f":root {{ --accent: {accent}; --on-accent: {_css(label)};"
        f" --accent-text: light-dark({_css(on_light)}, {_css(on_dark)}); }}\n"
    )


def _readable(colour: Colour, background: Colour, towards: Colour) -> Colour:
    shades = (
        tuple(own + (end - own) * percent // 100 for own, end in zip(colour, towards, strict=True))
        for percent in range(101)
    )
    return next(shade for shade in shades if _contrast(shade, background) >= _READABLE)


def _contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    """As WCAG 2 defines it."""
    shares = [channel / 255 for channel in colour]
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"
