"""Mistakes that other implementations have made, each with its right answer worked by hand."""

import numpy as np
import pytest

from mcdesk import Run, solve, train
from tests.support import MONTE_CARLO, grid, learner_on, table_of

every_method = pytest.mark.parametrize("algorithm", MONTE_CARLO)
AT_S = {"start": "start", "averaging": "plain", "improve": "episode"}


def after_one_episode(table, algorithm, path, **settings):
    """A learner whose only episode took these pairs."""
    for seed in range(500):
        learner = learner_on(table, algorithm, seed=seed, **(AT_S | settings))
        episode = learner.trace()
        if episode.pair[: episode.size[0]].tolist() == path:
            return learner
    raise AssertionError("no seed gave this episode")


A_B_A = table_of({(0, 0): [(0.5, 1, 1), (0.5, None, 4)], (1, 0): [(1, 0, 2)]}, gamma=0.5)


@every_method
@pytest.mark.parametrize(
    ("visit", "q", "visits"), [("first", [3, 4], [1, 1]), ("every", [3.5, 4], [2, 1]), ("initial", [3, 0], [1, 0])]
)
def test_the_first_visit_is_the_first_in_time(algorithm, visit, q, visits):
    memory = after_one_episode(A_B_A, algorithm, [0, 1, 0], visit=visit).memory
    assert (memory.q.tolist(), memory.visits.tolist()) == (q, visits)


@every_method
@pytest.mark.parametrize("gamma", [0, 0.5, 1])
@pytest.mark.parametrize("averaging", ["plain", "recent", "restart"])
def test_after_one_one_step_episode_n_is_1_and_q_is_the_reward(algorithm, gamma, averaging):
    learner = learner_on(table_of({(0, 0): [(1, None, 0.3)]}, gamma), algorithm, initial_q=1e6, averaging=averaging)
    learner.learn(episodes=1)
    assert (learner.memory.q.tolist(), learner.memory.visits.tolist()) == ([0.3], [1])


TWO_ACTIONS = table_of({(0, 0): [(1, 0, 1)], (0, 1): [(1, None, 4)]}, gamma=0.5)


@every_method
def test_two_actions_in_one_state_are_both_first_visits(algorithm):
    assert after_one_episode(TWO_ACTIONS, algorithm, [0, 1], visit="first", epsilon=1.0).memory.q.tolist() == [3, 4]


@pytest.mark.parametrize(("visit", "value", "visits"), [("first", 3, 1), ("every", 3.5, 2)])
def test_state_values_go_by_visits_to_the_state(visit, value, visits):
    memory = after_one_episode(TWO_ACTIONS, "mc-prediction", [0, 1], visit=visit, epsilon=1.0, estimate="states").memory
    assert (memory.q[0], memory.visits.sum()) == (value, visits)


@pytest.mark.parametrize(
    ("averaging", "estimate"),
    [
        ("plain", lambda g: np.mean(g)),
        ("restart", lambda g: g[-1]),
        ("recent", lambda g: np.average(g, weights=[1, 6, 21, 56, 126])),  # the binomials (k + 4 choose 5)
        ("constant", lambda g: g[0] / 32 + g[1] / 16 + g[2] / 8 + g[3] / 4 + g[4] / 2),
    ],
)
def test_averaging(averaging, estimate):
    dice = table_of({(0, 0): [(1 / 6, None, face) for face in range(1, 7)]}, gamma=1)
    learner = learner_on(dice, "mc-exploring-starts", averaging=averaging, alpha=0.5)
    returns = [learner.trace().returns[0] for _ in range(5)]
    assert len(set(returns)) > 2
    assert learner.memory.q[0] == pytest.approx(estimate(returns))


def test_outcomes_and_starts_come_with_their_chances():
    chances = [0.02, 0, 0.5, 0.18, 0.3]
    table = table_of(
        {(0, 0): [(p, k + 1, 0) for k, p in enumerate(chances)], **{(k, 0): [(1, None, 0)] for k in range(1, 6)}}, 1
    )
    learner = learner_on(table, "mc-prediction", **AT_S)
    learner.learn(episodes=200_000)
    assert learner.memory.visits[1:] / 200_000 == pytest.approx(chances, abs=0.004)
    assert learner.memory.visits[2] == 0

    table.start[:] = [0, *chances]
    learner = learner_on(table, "mc-prediction", **AT_S)
    learner.learn(episodes=200_000)
    assert learner.memory.visits / 200_000 == pytest.approx([0, *chances], abs=0.004)


@every_method
def test_an_action_that_is_not_allowed_is_never_taken(algorithm):
    table = table_of({(0, 1): [(1, 1, -1)], (0, 2): [(1, 1, -2)], (1, 0): [(1, None, -3)]}, gamma=1)
    learner = learner_on(table, algorithm, epsilon=0.5)
    learner.learn(episodes=300)
    assert (learner.memory.visits > 0).tolist() == table.allowed.ravel().tolist()
    assert learner.memory.arrow.tolist() == [1, 0]


@pytest.mark.parametrize("algorithm", MONTE_CARLO)
def test_every_starting_pair_is_drawn_evenly_whatever_the_policy(algorithm):
    world = grid(".#X/H.T")
    visits = train(world, algorithm, as_printed=True, visit="initial", episode_length=3, episodes=100_000).visits
    assert visits[world.acting] == pytest.approx(np.full((4, 5), 5000), rel=0.06)
    assert not visits[~world.acting].any()


@pytest.mark.parametrize("algorithm", MONTE_CARLO[1:])
def test_ties_break_at_random(algorithm):
    table = table_of({(0, action): [(1, None, 0)] for action in range(3)}, gamma=0.9)
    learner, arrows = learner_on(table, algorithm, improve="episode"), []
    for episode in range(1, 901):
        learner.learn(episodes=episode)
        arrows.append(learner.memory.arrow[0])
    assert np.bincount(arrows) == pytest.approx([300] * 3, abs=50)


@every_method
def test_a_looping_policy_is_cut_and_shown_as_cut(algorithm):
    ahead = {} if algorithm == "mc-basic" else {"look_ahead": 0}
    run = Run(grid("..", gamma=1, rewards={"bump": 0}), algorithm, episode_length=40, **ahead).train(episodes=3)
    assert (run.steps, run.snapshot().cut, run.replay(2).ended) == (120, 3, "cut")


def test_prediction_names_the_states_from_which_the_policy_never_ends():
    result = train(
        grid("T...", gamma=1, target_ends=True, rewards={"floor": -1}), "mc-prediction", policy="T<><", episodes=50
    )
    assert (result.endless, result.values[0, 1], result.regret) == ([[1, 3], [1, 4]], 1, None)


@pytest.mark.parametrize("algorithm", ["mc-prediction", "mc-epsilon-greedy", "mc-count-bonus"])
def test_epsilon_is_shared_among_all_actions(algorithm):
    table = table_of({(0, action): [(1, None, 100 * (action == 0))] for action in range(5)}, gamma=1)
    learner = learner_on(table, algorithm, epsilon=0.1, **AT_S)
    learner.learn(episodes=500_000)
    assert learner.probabilities(learner.memory.policy)[0] == pytest.approx([0.92, 0.02, 0.02, 0.02, 0.02])
    assert learner.memory.visits / 500_000 == pytest.approx([0.92, 0.02, 0.02, 0.02, 0.02], abs=0.0015)


def test_under_epsilon_greedy_v_is_the_mean_of_q_not_its_maximum():
    result = train(grid("T", gamma=0), "mc-epsilon-greedy", epsilon=0.1, episodes=100)
    assert (result.q[0, 0].tolist(), result.values[0, 0]) == ([-1, -1, -1, -1, 1], pytest.approx(0.92 - 0.08))


def test_boltzmann_chances_are_the_softmax():
    table = table_of({(0, action): [(1, None, np.log(weight) * 2)] for action, weight in enumerate([1, 2, 5])}, gamma=1)
    learner = learner_on(table, "mc-boltzmann", temperature=2.0, temperature_schedule="fixed", epsilon=0.0)
    learner.learn(episodes=400_000)
    assert learner.probabilities(learner.memory.policy)[0] == pytest.approx([1 / 8, 2 / 8, 5 / 8])
    assert learner.memory.visits / 400_000 == pytest.approx([1 / 8, 2 / 8, 5 / 8], abs=0.003)


def test_boltzmann_does_not_overflow():
    table = table_of({(0, action): [(1, None, reward)] for action, reward in enumerate([-1e6, 1e6, 1e6])}, gamma=1)
    learner = learner_on(table, "mc-boltzmann", temperature=1e-12, epsilon=0.0, start="pairs")
    learner.learn(episodes=100)
    assert learner.probabilities(learner.memory.policy)[0].tolist() == [0, 0.5, 0.5]


def test_the_bonus_goes_into_its_own_table():
    learner = learner_on(table_of({(0, 0): [(1, None, 1)]}, 1), "mc-count-bonus", bonus=6.0, averaging="plain")
    learner.learn(episodes=3)
    assert learner.memory.q[0] == 1
    assert learner.memory.q_bonus[0] == pytest.approx(1 + 6 * (1 + 2**-0.5 + 3**-0.5) / 3)


def test_a_tied_action_is_not_flagged_as_wrong():
    results = [train("zhao-5x5", "mc-basic", seed=seed) for seed in range(8)]
    assert {result.policy[0][3] for result in results} == {">", "v"}
    assert all(result.not_optimal == [] and result.regret == 0 for result in results)


def test_a_replay_shows_the_intended_move_and_the_actual_one():
    run = Run(grid(".../.S./...", slip=1, stay=False), "mc-prediction", policy=">>>/>>>/>>>", start="start")
    first = run.train(episodes=1).replay(1).steps[0]
    assert (first["action"], first["moved"], first["next"]) in [(1, 0, 1), (1, 2, 7)]


def test_look_ahead_feeds_returns_but_is_never_a_visit():
    chain = table_of({(0, 0): [(1, 1, 1)], (1, 0): [(1, 2, 2)], (2, 0): [(1, None, 4)]}, gamma=1)
    learner = learner_on(chain, "mc-prediction", episode_length=1, look_ahead=5, visit="every", **AT_S)
    learner.learn(episodes=1)
    assert (learner.memory.q.tolist(), learner.count("steps")) == ([7, 0, 0], 3)


def test_look_ahead_removes_the_bias_where_only_some_episodes_end_in_time():
    world = grid("S....T", gamma=0.9, target_ends=True, rewards={"bump": 0})
    result = train(world, "mc-prediction", start="start", episode_length=8, steps=20_000_000)
    assert result.values == pytest.approx(solve(world, policy="uniform").values, abs=0.01)


def test_schedules_halve_after_their_half_life():
    run = Run("zhao-3x3", "mc-boltzmann", epsilon=0.4, epsilon_half_life=50, temperature=3, temperature_half_life=25)
    snapshot = run.train(episodes=50).snapshot()
    assert (snapshot.epsilon, snapshot.temperature) == pytest.approx((0.2, 1))


def test_with_sweeps_the_policy_changes_only_when_each_start_has_had_its_turn():
    run = Run("zhao-3x3", improve="sweep", episodes_per_pair=2, visit="initial")
    arrows = run.snapshot().arrows
    assert (run.train(episodes=89).snapshot().arrows == arrows).all()
    snapshot = run.train(episodes=1).snapshot()
    assert (snapshot.iterations, (snapshot.visits == 2).all(), (snapshot.arrows == arrows).all()) == (1, True, False)
