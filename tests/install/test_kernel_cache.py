"""The cache of compiled kernels: shared between processes, proof against moves, and never stale."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mcdesk import jit

# Compiles, and then waits for a line, so that several processes can be made to save at the same moment.
PROGRAM = """
import sys
from mcdesk import jit

@jit.kernel
def double(x):
    return x + x

def save_when_told(*arguments, save=jit._Cache.save_overload):
    print("compiled", flush=True)
    sys.stdin.readline()
    save(*arguments)

jit._Cache.save_overload = save_when_told
print([double(eval(word)) for word in sys.argv[1:]])
"""


@pytest.fixture
def start(tmp_path):
    def start(folder, *numbers):
        program = tmp_path / folder / "program.py"
        program.parent.mkdir(exist_ok=True)
        program.write_text(PROGRAM)
        env = os.environ | {
            "MCDESK_CACHE_DIR": str(tmp_path / "cache"),
            "PYTHONPATH": str(Path(jit.__file__).parents[1]),
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, program, *numbers], env=env, **pipes)

    return start


def test_processes_share_one_cache_wherever_the_program_lies(start, tmp_path):
    with start("a", "2") as one, start("b", "0.25") as other:
        for process in (one, other):
            assert process.stdout.readline() == "compiled\n"
        for process in (one, other):
            print(file=process.stdin, flush=True)
        assert [process.communicate()[0] for process in (one, other)] == ["[4]\n", "[0.5]\n"]
    assert start("moved", "2", "0.25").communicate()[0] == "[4, 0.5]\n"

    emptied, halved = tmp_path.glob("cache/*/*")
    emptied.write_bytes(b"")
    halved.write_bytes(halved.read_bytes()[: halved.stat().st_size // 2])
    assert start("a", "2", "0.25").communicate()[0] == "compiled\ncompiled\n[4, 0.5]\n"


@pytest.mark.parametrize(
    ("file", "text", "counts"),
    [
        ("jit.py", "# changed", True),
        ("randomness.py", "# changed", True),
        ("learners/deeper/constants.py", "LIMIT = 3", True),
        ("anywhere/new.py", "from mcdesk.jit import inlined", True),
        ("ui/help.py", "# changed", False),
    ],
)
def test_a_change_to_any_kernel_source_starts_a_new_cache(tmp_path, file, text, counts):
    package = Path(jit.__file__).parent
    copy = shutil.copytree(package, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))
    (copy / file).parent.mkdir(exist_ok=True)
    with (copy / file).open("a") as source:
        source.write(text)
    assert (jit._sources_digest(copy) != jit._sources_digest(package)) == counts
