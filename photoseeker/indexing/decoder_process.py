"""Entry point of a decoder. Kept apart so that its replies pickle under their real module."""

from photoseeker.indexing.decoders import serve

if __name__ == "__main__":
    serve()
