"""Reading the words in a picture."""
