"""The map, and the list of places."""
