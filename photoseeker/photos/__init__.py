"""One file's pixels, time and place."""
