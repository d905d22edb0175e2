"""Writes docs/settings.md from the settings' declarations."""

from pathlib import Path

from mcdesk.learners.algorithms import ALGORITHMS
from mcdesk.learners.fitting import fitted
from mcdesk.learners.settings import OPTIONS
from mcdesk.options import flag
from mcdesk.worlds.loading import load_world
from mcdesk.worlds.moves import compile_grid

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"

HEAD = """# Settings

In Python a setting is a keyword, such as `episode_length=50`. One that needs another turns it on: `--alpha 0.1` means
constant averaging. [Methods](methods.md) gives the reasons for the defaults.

| Flag | Values | Meaning |
|---|---|---|
"""
DEFAULTS = """
## Recommended values

A blank means that the method has no such setting. A value marked † depends on the world, and is that for `zhao-5x5`.

"""


def page():
    table = compile_grid(load_world("zhao-5x5"))

    def allowed(option):
        if option.choices:
            return ", ".join(f"`{choice}`" for choice in option.choices) + ", or arrows" * option.free_text
        return f"{option.low:,.10g} to {option.high:,.10g}"

    def default(name, method):
        if name not in method.settings:
            return ""
        if name not in method.recommended and name in (fits := fitted(table, method)):
            return f"{fits[name]:g} †"
        return str(method.recommended.get(name, OPTIONS[name].default)).removesuffix(".0")

    def row(*cells):
        return "| " + " | ".join(cells) + " |\n"

    return (
        HEAD
        + "".join(row(f"`{flag(name)}`", allowed(option), option.help) for name, option in OPTIONS.items())
        + DEFAULTS
        + row("", *(name.removeprefix("mc-") for name in ALGORITHMS))
        + row(*["---"] * (1 + len(ALGORITHMS)))
        + "".join(row(f"`{name}`", *(default(name, method) for method in ALGORITHMS.values())) for name in OPTIONS)
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
