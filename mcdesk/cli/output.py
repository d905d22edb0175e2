"""Printing for people, and for programs."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcdesk.i18n import tr
from mcdesk.runs.layout import ArrowRows, Positions
from mcdesk.wording import number_format
from mcdesk.worlds.grid import GridWorld
from mcdesk.worlds.table import Bools, Floats

_MOST_LISTED = 12


def print_json(fields: Mapping[str, Any]) -> None:
    print(json.dumps(fields, allow_nan=False))


def nested(array: NDArray[Any], cells: Bools | None = None) -> Any:
    """Lists for JSON, with null for what is not finite, and for the whole entry outside `cells`."""
    lists = np.where(np.isfinite(array), array.astype(object), np.array(None)).tolist()
    if cells is None:
        return lists
    return [
        [entry if inside else None for entry, inside in zip(*row, strict=True)]
        for row in zip(lists, cells.tolist(), strict=True)
    ]


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print("\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows))


def print_grids(world: GridWorld, values: Floats, arrows: ArrowRows, titles: tuple[str, str]) -> None:
    """Values, then arrows. A cell with neither shows its letter."""
    show = number_format(values, digits=4)
    numbers = [
        [show(value) if shown else None for value, shown in zip(*row, strict=True)]
        for row in zip(values.tolist(), (world.acting | world.ending).tolist(), strict=True)
    ]
    for title, grid in zip(titles, (numbers, arrows), strict=True):
        print(f"\n{title}")
        cells = [
            [text or letter for text, letter in zip(*row, strict=True)] for row in zip(grid, world.map, strict=True)
        ]
        header = ["", *map(str, range(1, world.shape[1] + 1))]
        print_columns([header, *([f"{number} |", *row] for number, row in enumerate(cells, 1))])


def print_cells(title: str, cells: Positions | None) -> None:
    if cells:
        print(f"{title} {listed(cells)}")


def listed(cells: Positions) -> str:
    first = " ".join(map(str, cells[:_MOST_LISTED]))
    return (
        first
        if len(cells) <= _MOST_LISTED
        else tr("{cells} and {more:,} more", cells=first, more=len(cells) - _MOST_LISTED)
    )


def print_marked(endless: Positions, differs: Positions) -> None:
    print_cells(tr("The policy may never end from:"), endless)
    print_cells(tr("Not optimal without the reward for nearing:"), differs)
