"""What the window shows, and how that changes. It knows no Qt, and has one thread."""
