"""Answers in words: worked out from dates, places and faces, or seen in the best photos."""
