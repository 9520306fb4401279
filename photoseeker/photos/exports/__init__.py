"""What services and other programs write beside their photos."""
