"""The command line's grammar. Flags for settings come from their declarations."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from mcdesk import __version__
from mcdesk.errors import InputError, suggest
from mcdesk.i18n import N_, tr
from mcdesk.learners.algorithms import ALGORITHM
from mcdesk.learners.settings import BUDGETS, EPISODE, HORIZON, OPTIONS
from mcdesk.options import Option
from mcdesk.worlds.rules import RULE_OPTIONS

COMMANDS = {
    "solve": N_("print a world's exact values and best actions"),
    "train": N_("train a learner and print what it learned"),
    "replay": N_("print one episode of a saved run, update by update"),
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, **details: Any) -> None:
        super().__init__(prog, description=description, allow_abbrev=False, **details)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # so that -1e6 is a value, not a flag

    def error(self, message: str) -> NoReturn:
        raise InputError(tr("{problem} (see {command} --help)", problem=message, command=self.prog))

    def add_world(self, name: str, help: str, **details: Any) -> None:
        self.add_argument("world", metavar=name, help=help, **details)
        self.add_setting(RULE_OPTIONS["gamma"])
        self.add_argument("--legend", default="", help=tr("What a bare map's letters mean, such as '#=X,g=T'."))

    def add_setting(self, option: Option, **details: Any) -> None:
        def convert(text: str) -> object:
            try:
                return option.parse(text)
            except InputError as error:
                raise argparse.ArgumentTypeError(error.cause) from error

        choices = [*option.choices, *[tr("rows of arrows such as >>v/^vv/>>o")] * option.free_text]
        help = f"{tr(option.help)} ({', '.join(choices)})" if choices else tr(option.help)
        letter = "NAME" if option.choices else "N" if isinstance(option.default, int) else "X"
        self.add_argument(flag(option.name), type=convert, metavar=letter, help=help, **details)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse(words: Sequence[str]) -> argparse.Namespace:
    command = words[0] if words and words[0] in COMMANDS else "window"
    if command == "window":
        if len(words) > 1 and words[0].isalpha() and not words[1].startswith("-"):
            raise InputError(tr("no such command; {hint}", hint=suggest(words[0], COMMANDS)), words[0])
        parser = _window()
    else:
        parser = _Parser(f"mcdesk {command}", tr(COMMANDS[command]))
        {"solve": _solve, "train": _train, "replay": _replay}[command](parser)
        parser.add_argument("--json", action="store_true", help=tr("Print one JSON object and nothing else."))
        words = words[1:]
    parser.set_defaults(command=command)
    return parser.parse_args(words)


def _window() -> _Parser:
    listing = "\n".join(f"  mcdesk {name:8}{tr(summary)}" for name, summary in COMMANDS.items())
    parser = _Parser(
        "mcdesk",
        tr("A lab for Monte Carlo reinforcement learning. With no command, it opens the window."),
        epilog=tr("commands (each has its own --help):") + "\n" + listing,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_world("WORLD | RUN", tr("A world file, a map, a built-in name or a saved run."), nargs="?")
    parser.add_argument("--version", action="version", version=f"mcdesk {__version__}")
    return parser


def _solve(parser: _Parser) -> None:
    parser.add_world("WORLD", tr("A world file, a map, or a built-in name such as zhao-5x5."))
    for option in (OPTIONS["epsilon"], OPTIONS["policy"], HORIZON, OPTIONS["nearing_reward"]):
        parser.add_setting(option)


def _train(parser: _Parser) -> None:
    parser.add_world("WORLD", tr("A world file, a map, a built-in name, or a saved run to train on."))
    parser.add_setting(ALGORITHM)
    parser.add_argument("--as-printed", action="store_true", help=tr("Follow the books' pseudo-code to the letter."))
    parser.add_argument("--out", metavar="RUN.mcrun", help=tr("Save the run, also when it is stopped with Ctrl+C."))
    for option in (*BUDGETS.values(), *OPTIONS.values()):
        parser.add_setting(option)


def _replay(parser: _Parser) -> None:
    parser.add_argument("run", metavar="RUN.mcrun", help=tr("A saved run."))
    parser.add_setting(EPISODE, required=True)
