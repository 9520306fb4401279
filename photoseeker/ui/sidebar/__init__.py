"""The list of conversations, albums and events."""
