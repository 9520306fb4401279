"""The photos being shown."""
