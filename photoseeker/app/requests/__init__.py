"""Everything that the window can ask the worker for. Importing these loads nothing heavy."""
