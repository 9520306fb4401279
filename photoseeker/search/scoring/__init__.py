"""How well each photo fits a text, by the search model and by the vision model."""
