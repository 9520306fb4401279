"""The Explore page: questions about the library, worked out while idle."""
