"""What the user chose (a method, a preset, and changes to it), and the settings that follow on a given world."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mcdesk.errors import InputError
from mcdesk.i18n import tr
from mcdesk.learners.algorithms import ALGORITHM, ALGORITHMS, DEFAULT_ALGORITHM, Algorithm
from mcdesk.learners.fitting import fitted
from mcdesk.learners.settings import OPTIONS, Settings
from mcdesk.options import Value, check_all
from mcdesk.worlds.table import Table


@dataclass(frozen=True)
class Setup:
    algorithm: str = DEFAULT_ALGORITHM
    as_printed: bool = False
    changes: Mapping[str, Value] = field(default_factory=dict)

    @property
    def method(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def chosen(self) -> dict[str, Value]:
        """The settings that do not depend on the world: the preset, then the changes."""
        return {**self.method.recommended, **(self.method.printed if self.as_printed else {}), **self.changes}

    def settings(self, table: Table, has_arrows: bool = False) -> Settings:
        chosen = self.chosen
        if has_arrows and "policy" in self.method.settings - self.changes.keys():
            chosen["policy"] = "drawn"
        fits = {name: value for name, value in fitted(table, self.method).items() if name in self.method.settings}
        return Settings(**{**fits, **chosen})  # type: ignore[arg-type]

    def applies(self, name: str) -> bool:
        """Whether this setting has any effect, given the method and the other settings."""
        needs = OPTIONS[name].needs
        met = needs is None or self.chosen.get(needs[0], OPTIONS[needs[0]].default) == needs[1]
        return name in self.method.settings and met

    def changed(self, **changes: Value) -> "Setup":
        """A copy with these changes. One such as alpha turns on what it needs, here constant averaging."""
        changes = check_all(OPTIONS, changes)
        for name in list(changes):
            if name not in self.method.settings:
                raise InputError(tr("{algorithm} has no such setting", algorithm=self.algorithm), name)
            needs = OPTIONS[name].needs
            if needs and needs[0] in self.method.settings and changes.setdefault(*needs) != needs[1]:
                raise InputError(tr("applies only when {name} is {value}", name=needs[0], value=needs[1]), name)
        # An exploring first action is not the policy's own, so it says nothing about V.
        if changes.get("estimate") == "states" and self.chosen.get("start") == "pairs":
            changes.setdefault("start", "cells")
        setup = replace(self, changes={**self.changes, **changes})
        if setup.chosen.get("estimate") == "states" and setup.chosen["start"] == "pairs":
            raise InputError(tr("state values need the policy's own first action; start in any cell"), "start")
        return replace(setup, changes={name: value for name, value in setup.changes.items() if setup.applies(name)})


def make_setup(algorithm: str, as_printed: bool = False, changes: Mapping[str, Value] | None = None) -> Setup:
    """A checked set-up."""
    return Setup(ALGORITHM.check(algorithm), as_printed).changed(**(changes or {}))
