"""Examples, keys, the guide and About."""
