"""The process that holds the library, and the window's end of it."""
