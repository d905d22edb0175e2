"""The world's name, size, rules and rewards."""

from dataclasses import asdict, replace
from typing import Any

from PySide6.QtWidgets import QWidget

from mcdesk.i18n import tr
from mcdesk.ui.editor.document import Document
from mcdesk.ui.panels.form import Form
from mcdesk.ui.widgets import Label, column
from mcdesk.worlds.editing import resized
from mcdesk.worlds.generators import RECIPE_OPTIONS
from mcdesk.worlds.keys import NAME
from mcdesk.worlds.rules import REWARD_OPTIONS, RULE_OPTIONS


class WorldPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        size = {name: RECIPE_OPTIONS[name] for name in ("rows", "columns")}
        numbers_first = dict(sorted(RULE_OPTIONS.items(), key=lambda item: isinstance(item[1].default, bool)))
        self.form, self.rewards = Form({"name": NAME, **size, **numbers_first}), Form(REWARD_OPTIONS)
        self.form.changed.connect(self._change)
        self.rewards.changed.connect(self._change)
        self.setLayout(column(self.form, 6, Label(tr("Rewards"), "heading"), self.rewards, None, margin=(10, 8)))
        document.edited.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        world = self._document.world
        rows, columns = world.shape
        self.form.show_values({"name": world.name, "rows": rows, "columns": columns, **asdict(world.rules)})
        self.rewards.show_values(asdict(world.rewards))

    def _change(self, name: str, value: Any) -> None:
        world = self._document.world
        if name == "name":
            world = replace(world, name=value)
        elif name in ("rows", "columns"):
            world = resized(world, *((value, world.shape[1]) if name == "rows" else (world.shape[0], value)))
        elif name in RULE_OPTIONS:
            world = world.with_rules(**{name: value})
        else:
            world = world.with_rewards(**{name: value})
        self._document.apply(world)
