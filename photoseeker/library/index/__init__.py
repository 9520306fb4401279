"""What can be computed again from the photos."""
