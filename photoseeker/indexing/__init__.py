"""From folders to a library."""
