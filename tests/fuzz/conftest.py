"""MCDESK_FUZZ multiplies the number of spoiled files, and MCDESK_FUZZ_SEED picks others."""

import faulthandler
import os
import random
import traceback
from collections import Counter

import numpy as np
import pytest

from mcdesk import InputError

TIMES, SEED = int(os.environ.get("MCDESK_FUZZ", "1")), os.environ.get("MCDESK_FUZZ_SEED", "0")
PATIENCE = 120  # seconds for one file, compiling included; then the stacks are printed and the process ends


@pytest.fixture
def fuzz(request, tmp_path, terminal):
    """Each file that `spoil` makes must be used to the end, or refused. One that is neither is kept."""

    def attempt(cases, suffix, spoil, use):
        outcomes, crashes = Counter(), {}
        for case in range(cases * TIMES):
            path = tmp_path / f"{case}{suffix}"
            path.write_bytes(spoil(random.Random(f"{request.node.name} {SEED} {case}")))
            faulthandler.dump_traceback_later(PATIENCE, exit=True, file=terminal)
            try:
                with np.errstate(all="ignore"):  # absurd numbers that are well formed may give absurd results
                    use(path)
                outcomes["used"] += 1
            except InputError:
                outcomes["refused"] += 1
            except Exception as error:
                where = repr(traceback.extract_tb(error.__traceback__)[-1])
                crashes.setdefault(where, f"{path}\n{''.join(traceback.format_exception(error, limit=-3))}")
                continue
            finally:
                faulthandler.cancel_dump_traceback_later()
            path.unlink()
        if TIMES > 1:
            print(request.node.name, dict(outcomes), file=terminal, flush=True)
        assert not crashes, "\n".join(crashes.values())
        return outcomes

    return attempt
