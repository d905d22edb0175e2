"""The methods: which settings each has, and what its two presets make of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mcdesk.i18n import N_
from mcdesk.options import Option, Value


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    summary: str
    settings: frozenset[str]
    recommended: Mapping[str, Value]
    printed: Mapping[str, Value] = field(default_factory=dict)  # what As printed changes
    predicts: bool = False  # evaluates a policy and does not improve it
    soft: bool = False  # aims for the best ε-greedy policy rather than for v*
    by_iteration: bool = False  # its natural unit of work is a sweep, not an episode


_COMMON = frozenset({"policy", "visit", "episode_length", "initial_q", "nearing_reward", "seed"})
_AVERAGING = _COMMON | {"start", "averaging", "alpha", "look_ahead"}
_CONTROL = _AVERAGING | {"improve", "episodes_per_pair"}
_EPSILON = {"epsilon", "epsilon_schedule", "epsilon_half_life"}
_TEMPERATURE = {"temperature", "temperature_schedule", "temperature_half_life"}
_PRINTED: dict[str, Value] = {"visit": "every", "averaging": "plain", "look_ahead": 0, "start": "pairs"}

ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm(
            "mc-prediction",
            N_("MC prediction"),
            N_("Estimates the values of a fixed policy by averaging returns."),
            _AVERAGING | {"estimate", "epsilon"},
            {"policy": "uniform", "averaging": "plain", "start": "pairs"},
            {"visit": "every", "look_ahead": 0},
            predicts=True,
        ),
        Algorithm(
            "mc-basic",
            N_("MC Basic"),
            N_("Policy iteration without a model: try every pair, then improve."),
            _COMMON | {"episodes_per_pair"},
            {"visit": "initial", "averaging": "restart", "improve": "sweep", "start": "pairs", "look_ahead": 0},
            by_iteration=True,
        ),
        Algorithm(
            "mc-exploring-starts",
            N_("MC Exploring Starts"),
            N_("Starts with a random pair, then acts greedily, and improves after each episode."),
            _CONTROL,
            {"start": "pairs"},
            _PRINTED,
        ),
        Algorithm(
            "mc-epsilon-greedy",
            N_("MC ε-greedy"),
            N_("Explores by acting at random now and then, so it needs no exploring starts."),
            _CONTROL | _EPSILON,
            {"epsilon": 0.1},
            _PRINTED,
            soft=True,
        ),
        Algorithm(
            "mc-boltzmann",
            N_("MC Boltzmann"),
            N_("Explores by trying better actions more often: π ∝ exp(Q/τ)."),
            (_CONTROL | _EPSILON | _TEMPERATURE) - {"policy"},
            {"epsilon": 0.02},  # without it, an action that once looked bad is never tried again
            _PRINTED | {"epsilon": 0.0},
        ),
        Algorithm(
            "mc-count-bonus",
            N_("MC count bonus"),
            N_("Explores by paying itself a bonus for rarely tried pairs."),
            _CONTROL | _EPSILON | {"bonus"},
            {"epsilon": 0.03},
            _PRINTED | {"epsilon": 0.0},
        ),
    )
}

DEFAULT_ALGORITHM = "mc-exploring-starts"
ALGORITHM = Option(
    DEFAULT_ALGORITHM,
    N_("Method"),
    N_("The learning method."),
    choices={name: algorithm.title for name, algorithm in ALGORITHMS.items()},
    name="algorithm",
)
