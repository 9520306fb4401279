"""The reader's frames, its generator and its training."""
