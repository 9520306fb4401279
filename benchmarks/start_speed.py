"""A whole `photoseeker ask` in a new process, against the time to import torch and open_clip.

python benchmarks/start_speed.py LIBRARY
"""

import sys
from statistics import median

from indexing_speed import seconds_for

QUESTION, RUNS = "the birds from the day we saw the big white lighthouse", 5


def main(library):
    ask = "-m", "photoseeker", "ask", QUESTION, "--no-verify", "--library", library
    runs = [(seconds_for("-c", "import torch, open_clip"), seconds_for(*ask)) for _ in range(RUNS)]
    importing, asking = map(median, zip(*runs, strict=True))
    print(f"asking {asking:.2f} s, importing {importing:.2f} s: {asking / importing:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
