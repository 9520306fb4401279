"""What is stored: the index, thumbnails, vectors and what the user made."""
