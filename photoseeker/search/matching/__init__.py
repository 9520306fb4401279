"""From scores and verdicts to the photos that belong in a set."""
