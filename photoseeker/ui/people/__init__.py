"""Naming and correcting faces."""
