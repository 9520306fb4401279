"""From folders to a library, and from photos to events."""
