"""Finding photos by their names, keywords and written words."""
