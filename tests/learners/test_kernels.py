"""How the kernels are built: their random stream, their bounds and their cache."""

import hashlib
import os
import subprocess
import sys

import pytest

from mcdesk import Run, jit
from mcdesk.learners.algorithms import ALGORITHMS
from mcdesk.learners.randomness import STREAM, draw

PINNED = {
    1: {
        "mc-prediction": "7712a4339eb1",
        "mc-basic": "ab4e2a35f4f6",
        "mc-exploring-starts": "59d19fef104b",
        "mc-epsilon-greedy": "ebeaa222e77e",
        "mc-boltzmann": "a8e530962d26",
        "mc-count-bonus": "f9b27a355091",
    }
}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_random_stream_is_pinned(algorithm):
    """If this fails on purpose, raise STREAM: saved runs can then no longer be replayed, only their bookmarks."""
    visits = Run("frozen-lake-4x4", algorithm, seed=7).train(episodes=2000).snapshot().visits
    assert hashlib.sha256(visits.astype("<u8").tobytes()).hexdigest()[:12] == PINNED[STREAM][algorithm]


def test_the_generator_is_splitmix64():
    first = 0xE220A8397B1DCDAF  # its published first output from state 0
    assert draw(jit.ZERO)[1:] == (first >> 33, first & (2**31 - 1))


def test_the_kernels_stay_within_their_arrays():
    """numba reads out of bounds without a word, so the tests that vary most are run again with checks on."""
    tests = ["tests/learners/test_by_hand.py", "tests/runs/test_replay.py", "tests/runs/test_purity.py"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", *tests],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout


def test_with_no_writable_folder_kernels_are_compiled_but_not_cached(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MCDESK_CACHE_DIR", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(jit, "_cache_folder", jit._cache_folder.__wrapped__)
    assert jit.kernel(lambda x: x + 1)(1) == 2
