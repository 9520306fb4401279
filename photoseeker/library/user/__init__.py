"""What the user made. It refers to photo ids, never to computed events."""
