"""How the numeric libraries' threads wait for each other."""

import os

# Left alone, they spin for milliseconds. When another program holds a core, the thread that they
# wait for cannot run meanwhile, and each of a model's many small steps takes a whole time slice.
BRIEF_SPINS = {"GOMP_SPINCOUNT": "3000", "KMP_BLOCKTIME": "0", "OPENBLAS_THREAD_TIMEOUT": "12"}


def spin_briefly() -> None:
    """Call it before numpy, torch or llama.cpp is imported. The user's own settings stand."""
    if "OMP_WAIT_POLICY" not in os.environ:
        for name, value in BRIEF_SPINS.items():
            os.environ.setdefault(name, value)
