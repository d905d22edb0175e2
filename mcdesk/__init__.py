"""mcdesk: a lab for Monte Carlo reinforcement learning. The names here are the Python API."""

from typing import TYPE_CHECKING

from mcdesk.lazy import lazy_names
from mcdesk.version import VERSION

__version__ = VERSION

if TYPE_CHECKING:
    from mcdesk.comparing.files import load_comparison as load_comparison
    from mcdesk.comparing.results import Comparison as Comparison
    from mcdesk.comparing.running import compare as compare
    from mcdesk.errors import InputError as InputError
    from mcdesk.lessons.catalogue import lesson as lesson
    from mcdesk.runs.answer import Answer as Answer
    from mcdesk.runs.answer import solve as solve
    from mcdesk.runs.curves import Curves as Curves
    from mcdesk.runs.diagnosis import Finding as Finding
    from mcdesk.runs.replay import Replay as Replay
    from mcdesk.runs.result import Result as Result
    from mcdesk.runs.run import Run as Run
    from mcdesk.runs.run import train as train
    from mcdesk.runs.run_file import load_run as load_run
    from mcdesk.worlds.blackjack import Blackjack as Blackjack
    from mcdesk.worlds.grid import GridWorld as GridWorld
    from mcdesk.worlds.gym_tasks import make_env as make_env
    from mcdesk.worlds.gym_tasks import world_from_env as world_from_env
    from mcdesk.worlds.loading import built_in_names as built_in_names
    from mcdesk.worlds.loading import load_world as load_world
    from mcdesk.worlds.loading import parse_world as parse_world
    from mcdesk.worlds.racetrack import Racetrack as Racetrack
    from mcdesk.worlds.saving import save_world as save_world
    from mcdesk.worlds.table_world import TableWorld as TableWorld
    from mcdesk.worlds.world import World as World
else:
    __all__, __getattr__ = lazy_names(
        __name__,
        Answer="runs.answer",
        Blackjack="worlds.blackjack",
        Comparison="comparing.results",
        Curves="runs.curves",
        Finding="runs.diagnosis",
        GridWorld="worlds.grid",
        InputError="errors",
        Racetrack="worlds.racetrack",
        Replay="runs.replay",
        Result="runs.result",
        Run="runs.run",
        TableWorld="worlds.table_world",
        World="worlds.world",
        built_in_names="worlds.loading",
        compare="comparing.running",
        lesson="lessons.catalogue",
        load_comparison="comparing.files",
        load_run="runs.run_file",
        load_world="worlds.loading",
        make_env="worlds.gym_tasks",
        parse_world="worlds.loading",
        save_world="worlds.saving",
        solve="runs.answer",
        train="runs.run",
        world_from_env="worlds.gym_tasks",
    )
