"""From vectors and verdicts to the chance that a photo belongs."""
