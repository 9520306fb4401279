"""Entry point of a remote object's process, apart so that messages pickle by their real module."""

from photoseeker.remote import serve

if __name__ == "__main__":
    serve()
