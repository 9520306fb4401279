"""Installing what suits this machine. It runs before anything is installed, so it imports only
the standard library."""
