"""A replay as a series of moments: each step forward, each step backward, then the improvement."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mcdesk.i18n import tr
from mcdesk.runs.replay import Replay
from mcdesk.runs.snapshot import Snapshot
from mcdesk.wording import number
from mcdesk.worlds.grid import ACTION_NAMES, ACTION_SIGNS
from mcdesk.worlds.policy import ANY, average
from mcdesk.worlds.table import Ints

_MOST_TURNS = 8  # listed by name


def last_position(replay: Replay) -> int:
    return 2 * len(replay.steps)


def landmarks(replay: Replay) -> Ints:
    """The positions worth stopping at: the visits that count, there and back, and the turn and the end."""
    length, times = len(replay.steps), np.flatnonzero(replay.steps["counted"])
    return np.unique(np.concatenate([times, [length - 1, length, 2 * length], 2 * length - 1 - times]))


@dataclass(frozen=True)
class Moment:
    replay: Replay
    position: int

    @property
    def phase(self) -> str:
        return ("forward", "backward", "improve")[self.position // len(self.replay.steps)]

    @property
    def t(self) -> int:
        return max(0, min(self.position, last_position(self.replay) - 1 - self.position))

    def at_step(self, t: int) -> "Moment":
        """Step t of the same pass."""
        return replace(self, position=t if self.phase == "forward" else last_position(self.replay) - 1 - t)

    def knows_return(self, t: int) -> bool:
        return self.phase != "forward" and t >= self.t

    @property
    def part(self) -> str:
        """The part of the pseudo-code that is running."""
        if self.phase == "forward":
            return "generate" if self.t else "start"
        if self.phase == "backward":
            return "update" if self.replay.steps["counted"][self.t] else "return"
        return "improve"

    @cached_property
    def tables(self) -> Snapshot:
        before = self.replay.before
        if self.phase != "backward":
            return before if self.phase == "forward" else self.replay.after
        q, visits = self.replay.tables_at(self.t)
        return replace(before, q=q, visits=visits, values=average(before.pi, q) if before.has_q else q[:, 0])

    @property
    def heading(self) -> str:
        if self.phase == "improve":
            return tr("After the episode")
        if self.phase == "forward":
            return tr("Forward, t = {t:,}", t=self.t)
        return tr("Backward, t = {t:,}", t=self.t)

    def narration(self) -> list[str]:
        return {"forward": self._forward, "backward": self._backward, "improve": self._improve}[self.phase]()

    def _forward(self) -> list[str]:
        replay, t = self.replay, self.t
        step = replay.steps[t]
        chances = "  ".join(f"{sign} {p:.2f}" for sign, p in zip(ACTION_SIGNS, replay.pi[step["state"]], strict=False))
        meant, moved = (tr(ACTION_NAMES[step[name]]) for name in ("action", "moved"))
        lines = [
            tr("State {cell}", cell=replay.cell(step["state"])),
            f"π:  {chances}",
            tr("Action: {action} ({how})", action=meant, how=replay.choice(t)),
            tr("Moved {moved}, as intended", moved=moved)
            if step["moved"] == step["action"]
            else tr("Meant to move {meant}, but slipped {moved}", meant=meant, moved=moved),
            tr("Reward {reward}, now in {cell}", reward=number(step["reward"]), cell=replay.cell(step["next"])),
        ]
        if t == len(replay.steps) - 1:
            lines.append(tr("The episode ends.") if step["ends"] else tr("The episode is cut here."))
        return lines

    def _backward(self) -> list[str]:
        replay, t = self.replay, self.t
        step = replay.steps[t]
        later = replay.steps["return"][t + 1] if t + 1 < len(replay.steps) else 0.0
        g, before, after = (number(step[name], 5) for name in ("return", "q_before", "q_after"))
        cell, table = replay.cell(step["state"]), "Q" if replay.before.has_q else "V"
        lines = [
            tr("State {cell}, action {action}", cell=cell, action=tr(ACTION_NAMES[step["action"]])),
            f"G ← {number(step['reward'], 5)} + {replay.before.task.world.rules.gamma:g} × {_term(later)} = {g}",
        ]
        if why_not := replay.why_not_counted(t):
            return [*lines, tr("Not counted: {why}", why=why_not), f"N = {step['visits']:,}, {table} = {before}"]
        return [
            *lines,
            tr("This visit counts."),
            f"N: {step['visits'] - 1:,} → {step['visits']:,}",
            f"{table} ← {before} + {number(step['step_size'], 3)} × ({g} − {_term(step['q_before'])}) = {after}",
        ]

    def _improve(self) -> list[str]:
        replay = self.replay
        if replay.before.task.setup.method.predicts:
            return [tr("Prediction leaves the policy as it is.")]
        if replay.after.iterations == replay.before.iterations:
            return [tr("The policy is improved only when the sweep is over.")]
        lines = turns(replay, _MOST_TURNS)
        if len(replay.turned) > _MOST_TURNS:
            lines.append(tr("… and {more:,} more", more=len(replay.turned) - _MOST_TURNS))
        return lines or [tr("No arrow changes.")]


def turns(replay: Replay, most: int | None = None) -> list[str]:
    """A sentence for each arrow that the episode turned."""

    def name(action: int) -> str:
        return tr("any") if action == ANY else tr(ACTION_NAMES[action])

    return [
        tr(
            "The arrow at {cell} turns from {old} to {new}.",
            cell=replay.cell(state),
            old=name(replay.before.arrows[state]),
            new=name(replay.after.arrows[state]),
        )
        for state in replay.turned[:most]
    ]


def _term(value: float) -> str:
    return f"({number(value, 5)})" if value < 0 else number(value, 5)
