"""The search model: pictures and words as vectors in one space."""
