"""What is worked out from each photo's pixels, one pass over the library for each."""
