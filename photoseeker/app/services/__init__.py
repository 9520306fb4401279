"""What the requests act on: a module for each part of the window."""
