"""The `mcdesk` command."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from mcdesk.cli.parser import parse
from mcdesk.errors import InputError


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no γ
    try:
        arguments = parse(sys.argv[1:] if words is None else words)
        status: int = import_module(f"mcdesk.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except InputError as error:
        print(f"mcdesk: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # `mcdesk … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
