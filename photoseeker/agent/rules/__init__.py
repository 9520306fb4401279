"""The English grammar that answers until the reader is downloaded. It is frozen."""
