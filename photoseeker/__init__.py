"""PhotoSeeker: ask a photo library a question and get the complete set."""

__version__ = "0.1.0"
