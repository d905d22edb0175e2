"""Per-state arrays laid out like the map, as the Python API and the commands give them."""

import numpy as np

from mcdesk.worlds.grid import ARROWS, GridWorld
from mcdesk.worlds.policy import ANY
from mcdesk.worlds.table import Bools, Floats, Ints

ArrowRows = list[list[str | None]]
Positions = list[list[int]]


def value_grid(world: GridWorld, values: Floats) -> Floats:
    """[row, column]: 0 in cells that end the episode, NaN at walls and cliffs."""
    return np.where(world.acting, values.reshape(world.shape), np.where(world.ending, 0.0, np.nan))


def action_grid(world: GridWorld, numbers: Floats) -> Floats:
    """[row, column, action]: NaN where the agent does not act."""
    return np.where(world.acting[..., None], numbers.reshape(*world.shape, -1), np.nan)


def one_hot(world: GridWorld, actions: Ints) -> Bools:
    return np.asarray(actions[:, None] == np.arange(world.actions))


def possible_actions(world: GridWorld, policy: Ints) -> Bools:
    """Like `one_hot`, but where the policy has no arrow, all actions."""
    return np.asarray(one_hot(world, policy) | (policy == ANY)[:, None])


def arrow_grid(world: GridWorld, chosen: Bools) -> ArrowRows:
    """The arrows of each cell's chosen actions, such as ">v"; None where the agent does not act."""
    names = ["".join(arrow for i, arrow in enumerate(ARROWS) if bits >> i & 1) for bits in range(2**world.actions)]
    codes = (chosen @ (1 << np.arange(world.actions))).reshape(world.shape)
    rows: ArrowRows = np.array([*names, None], object)[np.where(world.acting, codes, -1)].tolist()
    return rows


def positions(world: GridWorld, states: Bools) -> Positions:
    """[row, column], from 1, of each marked cell."""
    found: Positions = (np.argwhere(states.reshape(world.shape) & world.acting) + 1).tolist()
    return found
