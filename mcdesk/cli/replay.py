"""`mcdesk replay`."""

from argparse import Namespace

from mcdesk.cli.output import print_columns, print_json
from mcdesk.errors import located
from mcdesk.i18n import tr
from mcdesk.runs.playback import turns
from mcdesk.runs.replay import Replay
from mcdesk.runs.run_file import load_run
from mcdesk.wording import number
from mcdesk.worlds.grid import ARROWS


def run(arguments: Namespace) -> int:
    saved = load_run(arguments.run)
    with located(arguments.run):
        replay = saved.replay(arguments.episode)
    (_print_json if arguments.json else _print_table)(replay)
    return 0


def _print_json(replay: Replay) -> None:
    names = ("state", "next", "action", "moved", "reward", "return", "counted", "visits", "q_before", "q_after")
    columns = {name: replay.steps[name].tolist() for name in names}
    for name in ("state", "next"):
        columns[name] = map(replay.cell, columns[name])
    for name in ("action", "moved"):
        columns[name] = map(ARROWS.__getitem__, columns[name])
    steps = [dict(zip(names, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    print_json({"episode": replay.episode, "ended": replay.ended, "steps": steps})


def _print_table(replay: Replay) -> None:
    print(replay.summary())
    rows = [["t", tr("state"), tr("action"), tr("chosen as"), tr("next"), "r", "G", "N", tr("update")]]
    for t, step in enumerate(replay.steps):
        slipped = tr(" slipped {arrow}", arrow=ARROWS[step["moved"]]) if step["moved"] != step["action"] else ""
        rows.append(
            [
                str(t),
                str(replay.cell(step["state"])),
                ARROWS[step["action"]] + slipped,
                replay.choice(t),
                str(replay.cell(step["next"])),
                number(step["reward"]),
                number(step["return"]),
                str(step["visits"]),
                replay.why_not_counted(t) or f"{number(step['q_before'], 6)} → {number(step['q_after'], 6)}",
            ]
        )
    print_columns(rows)
    for sentence in turns(replay):
        print(sentence)
