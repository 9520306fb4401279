"""The status bar, and the reports that it opens."""
