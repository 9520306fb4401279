"""What is seen on more than one occasion: pairs of photos, and the graph that they make."""
