"""When a picture was taken, as cameras, editors and people write it."""
