"""Who or what a clue picks out in one photo, so that it can be followed to others."""
