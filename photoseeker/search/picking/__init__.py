"""Choosing among photos by how good they are, not by what they show."""
