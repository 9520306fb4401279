"""Stops, days and trips, from times and positions alone."""
