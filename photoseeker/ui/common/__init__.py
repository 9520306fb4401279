"""What every pane uses."""
