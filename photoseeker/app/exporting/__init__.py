"""Getting a set out of the app. Originals are only read, and nothing is overwritten."""
