"""What a canvas shows, apart from how it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntFlag
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcdesk.ui.theme import Theme, ramp
from mcdesk.wording import number
from mcdesk.worlds.grid import GridWorld
from mcdesk.worlds.table import Floats, Ints


class Mark(IntFlag):
    """What is drawn on a cell besides its kind. The five lowest bits are the arrows, in the order of the actions."""

    ARROWS = 31
    WRONG = 1 << 5
    DIFFERS = 1 << 6
    ENDLESS = 1 << 7
    DRAWN = 1 << 8  # the arrows are the user's
    TURNED = 1 << 9  # the arrow has just changed
    OUTLINED = 1 << 10
    OWN_REWARD = 1 << 11
    WIND_UP = 1 << 12
    WIND_DOWN = 1 << 13
    BLANK = 1 << 14  # nothing is known here
    ON_DARK = 1 << 15


class Scale(NamedTuple):
    low: float
    high: float
    colours: str = "values"  # the name of one of a theme's scales
    logarithmic: bool = False

    def argb(self, numbers: Floats, theme: Theme) -> NDArray[np.uint32]:
        """Numbers beyond the scale get the colour of its end; NaN gets the blank colour."""
        low, high = self.low, self.high
        if self.logarithmic:
            numbers, low, high = np.log(np.maximum(numbers, low)), np.log(low), np.log(high)
        with np.errstate(over="ignore"):
            shades = ((numbers - low) / (high - low) * 255).clip(0, 255)
        colours = np.append(ramp(getattr(theme, self.colours)), ramp((theme.blank,) * 2)[0])
        return np.asarray(colours.take(np.fmin(shades, 256).astype(np.intp)))

    def at(self, share: float) -> float:
        if self.logarithmic:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + share * (self.high - self.low)


def scale_over(numbers: NDArray[Any]) -> Scale:
    """From the lowest finite number to the highest, and to 0, where learning starts."""
    finite = numbers[np.isfinite(numbers)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    return Scale(low, high if high > low else low + 1)


@dataclass(frozen=True)
class Picture:
    world: GridWorld
    title: str = ""
    numbers: Floats | None = None  # [row, column], or [row, column, action] for wedges; NaN where unknown
    scale: Scale | None = None
    written: Callable[[float], str] = number
    # [row, column] of Mark. A function, as a picture that is zoomed far out needs none.
    marks: Callable[[], Ints] | None = field(default=None, compare=False)

    @property
    def wedges(self) -> bool:
        return self.numbers is not None and self.numbers.ndim == 3
