"""The Monte Carlo loop. Prediction and every control method are this loop under different plans."""

import math

from mcdesk.jit import ONE, ZERO, inlined, kernel, u64
from mcdesk.learners.memory import EVERY, INITIAL, Episode, Memory, Plan
from mcdesk.learners.model import END, Model, sample, step
from mcdesk.learners.policies import choose, improve
from mcdesk.randomness import CERTAIN, draw, fallen


@kernel
def learn(
    model: Model, plan: Plan, memory: Memory, episode: Episode, episodes: int, steps: int, last_change: int
) -> None:
    """Learn until the clock shows that many episodes or steps, or an arrow turns after episode `last_change`."""
    clock = memory.clock[0]
    while clock.episodes < episodes and clock.steps < steps and clock.last_change <= last_change:
        length, visits = generate_episode(model, plan, memory, episode)
        add_up_returns(model, plan, memory, episode, length)
        evaluate(model, plan, memory, episode, visits)
        keep_count(model, memory, episode, length, visits)
        if clock.in_round == plan.round_length:
            end_round(model, plan, memory)


@inlined
def generate_episode(model: Model, plan: Plan, memory: Memory, episode: Episode) -> tuple[int, int]:
    """S₀, A₀, R₁, … following π, until it ends or is cut. Gives the number of steps, and of visits that count."""
    clock = memory.clock[0]
    epsilon = u64(fallen(plan.epsilon, plan.epsilon_fall, clock.age) * CERTAIN)
    counter, for_start, for_outcome = draw(clock.counter)
    pair = choose_start(model, plan, clock.in_round, for_start)
    if not plan.start_is_pair:
        counter, for_action, _ = draw(counter)
        pair, counter = choose(model, plan, memory, pair, epsilon, for_action, counter)

    countable = ONE if plan.visit == INITIAL else plan.episode_length  # the rest is look-ahead
    t, visits, limit = ZERO, ZERO, plan.episode_length + plan.look_ahead
    while True:
        outcome, state = step(model, pair, for_outcome)
        episode.pair[t], episode.outcome[t] = pair, outcome
        if t < countable:
            slot = slot_of(model, plan, pair)
            episode.counted[visits] = t  # kept only if `visits` moves on: no branch to mispredict
            visits += u64(not episode.seen[slot])
            episode.seen[slot] = plan.visit != EVERY
        t += ONE
        if state == END or t == limit:
            break
        counter, for_action, for_outcome = draw(counter)
        pair, counter = choose(model, plan, memory, state, epsilon, for_action, counter)
    clock.counter = counter
    clock.cut += u64(state != END)
    return t, visits


@inlined
def choose_start(model: Model, plan: Plan, in_round: int, number: int) -> int:
    """A pair or a state: the next in a sweep, or one at random."""
    if plan.repeats:
        return u64(model.starts[in_round // plan.repeats].next)
    return sample(model.starts, ZERO, ONE, u64(len(model.starts)), number)[1]


@inlined
def add_up_returns(model: Model, plan: Plan, memory: Memory, episode: Episode, length: int) -> None:
    """For t = T − 1, …, 0: G ← R_{t+1} + γ G."""
    g = g_bonus = 0.0
    for back in range(length):
        t = length - ONE - back
        reward = model.reward[episode.outcome[t]]
        episode.returns[t] = g = reward + plan.gamma * g
        if plan.bonus > 0:
            episode.bonus_returns[t] = g_bonus = reward + memory.bonus[episode.pair[t]] + plan.gamma * g_bonus


@inlined
def evaluate(model: Model, plan: Plan, memory: Memory, episode: Episode, visits: int) -> None:
    """For each visit, last first: N ← N + 1; Q ← Q + α (G − Q)."""
    clock = memory.clock[0]
    waiting = clock.waiting
    for back in range(visits):
        t = episode.counted[visits - ONE - back]
        slot = slot_of(model, plan, episode.pair[t])
        episode.seen[slot] = False
        memory.visits[slot] += ONE
        memory.averaged[slot] = n = memory.averaged[slot] + 1.0
        alpha = plan.alpha if plan.alpha > 0 else (plan.recency + 1.0) / (plan.recency + n)
        before = memory.q[slot]
        memory.q[slot] = towards(before, episode.returns[t], alpha)
        if plan.bonus > 0:
            memory.q_bonus[slot] = towards(memory.q_bonus[slot], episode.bonus_returns[t], alpha)
            memory.bonus[slot] = plan.bonus / math.sqrt(memory.tried[slot] + 2.0)
            memory.tried[slot] += 1.0
        if len(episode.trace):
            note = episode.trace[t]
            note.visits, note.step_size = memory.visits[slot], alpha
            note.q_before, note.q_after = before, memory.q[slot]

        state = model.state_of[slot]
        memory.waiting[waiting] = state
        waiting += u64(not memory.is_waiting[state])
        memory.is_waiting[state] = True
    clock.waiting = waiting


@inlined
def towards(estimate: float, g: float, alpha: float) -> float:
    return g if alpha == 1 else estimate + alpha * (g - estimate)


@inlined
def slot_of(model: Model, plan: Plan, pair: int) -> int:
    return u64(model.state_of[pair]) * model.actions if plan.of_states else u64(pair)


@inlined
def end_round(model: Model, plan: Plan, memory: Memory) -> None:
    """Improve π in every state visited since the last time."""
    clock = memory.clock[0]
    for i in range(clock.waiting):
        state = u64(memory.waiting[i])
        memory.is_waiting[state] = False
        if plan.improves:
            improve(model, plan, memory, state)
        if plan.restarts:
            for pair in range(state * model.actions, (state + ONE) * model.actions):
                memory.averaged[pair] = 0.0
    clock.waiting = clock.in_round = ZERO
    clock.iterations += ONE


@inlined
def keep_count(model: Model, memory: Memory, episode: Episode, length: int, visits: int) -> None:
    """The bookkeeping behind the status line, the plots and the replay."""
    clock = memory.clock[0]
    clock.episodes += ONE
    clock.age += ONE
    clock.in_round += ONE
    clock.steps += length
    episode.size[0], episode.size[1] = length, visits

    tally, g = episode.tally, episode.returns[0]
    tally[0] += 1
    surprise = g - tally[1]
    tally[1] += surprise / tally[0]
    tally[2] += surprise * (g - tally[1])

    if not clock.first_arrival:
        for t in range(length):
            if model.arrives[episode.outcome[t]]:
                clock.first_arrival = clock.episodes
